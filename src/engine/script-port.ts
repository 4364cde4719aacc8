import { compileScript, type Script } from "./script/compile.js";
import { ScriptSyntaxError } from "./script/tokens.js";
import { type NodeSetup, TickError } from "./tree-node.js";

function refuseEmpty(): never {
  throw new TickError("the condition is empty. Write a script, such as battery > 20");
}

/**
 * The script that a port holds, or `ifEmpty` for no text. One that comes from an entry is compiled again whenever its
 * text changes.
 */
export function bindScript(setup: NodeSetup, portName: string, ifEmpty: Script = refuseEmpty): Script {
  const reader = setup.input<string>(portName);
  const compile = (text: string): Script =>
    text === "" ? ifEmpty : compileScript(text, setup.blackboard, setup.context.enums);
  if (reader.literal !== undefined) return compile(reader.literal);

  let compiledText = "";
  let script = ifEmpty;
  return () => {
    const text = reader.read();
    if (text !== compiledText) {
      try {
        script = compile(text);
      } catch (error) {
        if (!(error instanceof ScriptSyntaxError)) throw error;
        throw new TickError(
          `the script in {${reader.binding.key}}, at character ${error.offset + 1}: ${error.message}`,
        );
      }
      compiledText = text;
    }
    return script();
  };
}
