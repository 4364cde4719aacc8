import type { FailureReason } from "../goals/failure-reason.js";
import type { LeafHost } from "../nodes/host.js";
import { measuredAt, tooOld } from "../nodes/message-age.js";
import { RecentMap } from "../ros/recent-map.js";
import { type Stamp, toSeconds } from "../ros/time.js";
import type { PoseMessage, PoseStamped, Quaternion } from "./pose.js";
import { chain, IDENTITY, invert, type Transform } from "./transform.js";
import { HISTORY_S, type SavedHistory, TransformHistory } from "./transform-history.js";

const MAX_AGE_S = 2;
/** A stamp this much before a frame's first transform is placed by that one. */
const TOLERANCE_S = 0.1;
const MAX_PINNED = 256;

interface TransformStamped {
  readonly header: PoseStamped["header"];
  readonly child_frame_id: string;
  readonly transform: { readonly translation: PoseMessage["position"]; readonly rotation: Quaternion };
}

interface FrameEdge {
  readonly parent: string;
  readonly history: TransformHistory;
  /** A static transform holds at every time, and never ages. */
  readonly isStatic: boolean;
  /** Of the last transform to arrive. */
  measuredS: number;
}

interface SavedBuffer {
  readonly links: readonly (readonly [string, Omit<FrameEdge, "history">, SavedHistory])[];
  readonly pinned: readonly (readonly [string, Transform])[];
}

/** The `SharedState` that leaves share. */
export function tfBuffer(host: LeafHost): TfBuffer {
  const open = (name: string, qos: "match" | "latched", delivery: "tf" | "every"): string =>
    host.open({ kind: "subscription", type: "tf2_msgs/msg/TFMessage", name, qos, delivery });
  const moving = open("/tf", "match", "tf");
  // Reading the topic is what keeps ticks at their full rate for a tree that looks at TF.
  const buffer = new TfBuffer(host, () => host.latest(moving));
  host.listen(moving, ({ transforms }) =>
    buffer.add(transforms as TransformStamped[], false, host.latest(moving)?.measuredS),
  );
  host.listen(open("/tf_static", "latched", "every"), ({ transforms }) =>
    buffer.add(transforms as TransformStamped[], true),
  );
  host.onClockJump(() => buffer.forgetMotion());
  host.checkpoint(
    "tf",
    () => buffer.save(),
    (saved) => buffer.restore(saved),
  );
  return buffer;
}

/** The shared buffer, for a leaf that cannot work without the robot's pose: runs wait a little for it. */
export function awaitRobotPose(host: LeafHost): TfBuffer {
  const buffer = host.shared(tfBuffer);
  const { globalFrame, robotBaseFrame } = host.robot;
  host.waitFor(() => ("code" in buffer.robotPose() ? `TF from ${robotBaseFrame} to ${globalFrame}` : undefined));
  return buffer;
}

/** The transforms of every frame over the last 10 s. */
export class TfBuffer {
  readonly #host: Pick<LeafHost, "nowS" | "monotonicS" | "robot">;
  readonly #onLookup: () => unknown;
  readonly #links = new Map<string, FrameEdge>();
  readonly #pinned = new RecentMap<string, Transform>(MAX_PINNED);

  constructor(host: Pick<LeafHost, "nowS" | "monotonicS" | "robot">, onLookup = (): unknown => undefined) {
    this.#host = host;
    this.#onLookup = onLookup;
  }

  /** `heardS` is on `monotonicS`. */
  add(transforms: readonly TransformStamped[], isStatic: boolean, heardS = Infinity): void {
    for (const { header, child_frame_id: child, transform } of transforms) {
      const { translation: position, rotation } = transform;
      const sum = position.x + position.y + position.z + rotation.x + rotation.y + rotation.z + rotation.w;
      if (!Number.isFinite(sum)) continue;
      const { stamp } = header;
      const parent = frameName(header.frame_id);
      let link = this.#links.get(frameName(child));
      if (link?.parent !== parent || link.isStatic || isStatic) {
        link = { parent, history: new TransformHistory(), isStatic, measuredS: 0 };
        this.#links.set(frameName(child), link);
      }
      link.history.add(toSeconds(stamp), position, rotation);
      link.measuredS = Math.min(measuredAt(stamp, this.#host), heardS);
    }
  }

  save(): SavedBuffer {
    return {
      links: Array.from(this.#links, ([frame, { history, ...link }]) => [frame, link, history.save()]),
      pinned: [...this.#pinned],
    };
  }

  restore({ links, pinned }: SavedBuffer): void {
    for (const [frame, link, history] of links) {
      this.#links.set(frame, { ...link, history: new TransformHistory().restore(history) });
    }
    for (const [key, transform] of pinned) this.#pinned.set(key, transform);
  }

  /** Keeps only the static transforms, which are never sent again. */
  forgetMotion(): void {
    for (const [frame, { isStatic }] of this.#links) if (!isStatic) this.#links.delete(frame);
    this.#pinned.clear();
  }

  /** Where the robot is in the global frame. */
  robotPose(): Transform | FailureReason {
    return this.lookup(this.#host.robot.globalFrame, this.#host.robot.robotBaseFrame);
  }

  /**
   * A pose in the global frame, as the frames stood at its stamp. It keeps the place that it was first given, so a
   * goal in the robot's own frame stays put from one alternative to the next, however long that takes.
   */
  toGlobal({ header, pose }: PoseStamped): PoseMessage | FailureReason {
    const { globalFrame } = this.#host.robot;
    const key = `${toSeconds(header.stamp)} ${header.frame_id}`;
    const transform = this.#pinned.get(key) ?? this.lookup(globalFrame, header.frame_id || globalFrame, header.stamp);
    if ("code" in transform) return transform;
    if (toSeconds(header.stamp) > 0) this.#pinned.set(key, transform);
    return chain(transform, pose);
  }

  /**
   * The pose of the frame `source` in the frame `target`, at a stamp. With no stamp, a zero one or one that TF has not
   * reached yet, it is the newest, which must be fresh.
   */
  lookup(target: string, source: string, stamp?: Stamp): Transform | FailureReason {
    this.#onLookup();
    const timeS = stamp === undefined ? 0 : toSeconds(stamp);
    const above = this.#ancestry(frameName(target));
    const below = this.#ancestry(frameName(source));
    const common = below.find((frame) => above.includes(frame));
    if (common === undefined) {
      const message = `TF has no transform from "${source}" to "${target}". Check that localisation runs and has its initial pose, and the frames' names.`;
      return { code: "NO_POSE", message };
    }
    const sourcePose = this.#descend(below.slice(0, below.indexOf(common)), timeS);
    const targetPose = this.#descend(above.slice(0, above.indexOf(common)), timeS);
    if ("code" in sourcePose) return sourcePose;
    return "code" in targetPose ? targetPose : chain(invert(targetPose), sourcePose);
  }

  /** The frame, its parent and so on. A faulty publisher can make a loop of them. */
  #ancestry(frame: string): string[] {
    const frames = [frame];
    for (
      let link = this.#links.get(frame);
      link && !frames.includes(link.parent);
      link = this.#links.get(link.parent)
    ) {
      frames.push(link.parent);
    }
    return frames;
  }

  #descend(frames: readonly string[], timeS: number): Transform | FailureReason {
    let pose = IDENTITY;
    for (const frame of frames) {
      const step = this.#toParent(frame, timeS);
      if ("code" in step) return step;
      pose = chain(step, pose);
    }
    return pose;
  }

  #toParent(frame: string, timeS: number): Transform | FailureReason {
    const { parent, history, isStatic, measuredS } = this.#links.get(frame) as FrameEdge;
    if (isStatic) return history.newest;
    const past = timeS > 0 ? history.at(timeS) : undefined;
    if (past === undefined) {
      const ageS = this.#host.monotonicS - measuredS;
      if (ageS <= MAX_AGE_S) return history.newest;
      return tooOld("NO_POSE", `The transform from "${frame}" to "${parent}"`, ageS, MAX_AGE_S);
    }
    if (past.lateS <= TOLERANCE_S) return past.transform;
    const message = `The stamp is ${past.lateS.toFixed(1)} s before the oldest transform from "${frame}" to "${parent}", and TF keeps ${HISTORY_S} s. Give the pose in a fixed frame, or with a zero stamp for the newest transform.`;
    return { code: "NO_POSE", message };
  }
}

/** As in tf2, a leading slash is no part of a frame's name. */
function frameName(id: string): string {
  return id.startsWith("/") ? id.slice(1) : id;
}
