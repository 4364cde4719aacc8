import type { FailureReason } from "../goals/failure-reason.js";
import type { LeafHost } from "../nodes/host.js";
import { ageOf, tooOld } from "../nodes/message-age.js";
import { RecentMap } from "../ros/recent-map.js";
import { type Stamp, toSeconds } from "../ros/time.js";
import type { PoseMessage, PoseStamped, Quaternion } from "./pose.js";
import { chain, IDENTITY, invert, normalised, type Transform } from "./transform.js";

const MAX_AGE_S = 2;
const MAX_PINNED = 256;

interface TransformStamped {
  readonly header: PoseStamped["header"];
  readonly child_frame_id: string;
  readonly transform: { readonly translation: PoseMessage["position"]; readonly rotation: Quaternion };
}

interface FrameEdge {
  readonly parent: string;
  readonly transform: Transform;
  /** Undefined for a static transform, which never ages. */
  readonly heard: { readonly stamp: Stamp; readonly receivedS: number } | undefined;
}

/** The `SharedState` that leaves share. */
export function tfBuffer(host: LeafHost): TfBuffer {
  const buffer = new TfBuffer(host);
  for (const [name, qos] of [
    ["/tf", "reliable"],
    ["/tf_static", "latched"],
  ] as const) {
    const topic = host.open({ kind: "subscription", type: "tf2_msgs/msg/TFMessage", name, qos, delivery: "every" });
    host.listen(topic, ({ transforms }) => buffer.add(transforms as TransformStamped[], qos === "latched"));
  }
  host.onClockJump(() => buffer.forgetMotion());
  return buffer;
}

/** The shared buffer, for a leaf that cannot work without the robot's pose: runs wait a little for it. */
export function awaitRobotPose(host: LeafHost): TfBuffer {
  const buffer = host.shared(tfBuffer);
  const { globalFrame, robotBaseFrame } = host.robot;
  host.waitFor(() => ("code" in buffer.robotPose() ? `TF from ${robotBaseFrame} to ${globalFrame}` : undefined));
  return buffer;
}

/** The newest transform of every frame. It keeps no history. */
export class TfBuffer {
  readonly #host: Pick<LeafHost, "nowS" | "robot">;
  readonly #links = new Map<string, FrameEdge>();
  readonly #pinned = new RecentMap<string, Transform>(MAX_PINNED);

  constructor(host: Pick<LeafHost, "nowS" | "robot">) {
    this.#host = host;
  }

  add(transforms: readonly TransformStamped[], isStatic: boolean): void {
    for (const { header, child_frame_id: child, transform } of transforms) {
      const { translation: position, rotation } = transform;
      if (![...Object.values(position), ...Object.values(rotation)].every(Number.isFinite)) continue;
      this.#links.set(frameName(child), {
        parent: frameName(header.frame_id),
        transform: { position, orientation: normalised(rotation) },
        heard: isStatic ? undefined : { stamp: header.stamp, receivedS: this.#host.nowS },
      });
    }
  }

  /** Keeps only the static transforms, which are never sent again. */
  forgetMotion(): void {
    for (const [frame, { heard }] of this.#links) if (heard) this.#links.delete(frame);
    this.#pinned.clear();
  }

  /** Where the robot is in the global frame. */
  robotPose(): Transform | FailureReason {
    return this.lookup(this.#host.robot.globalFrame, this.#host.robot.robotBaseFrame);
  }

  /**
   * A pose in the global frame. One with a stamp keeps the place that it was first given, so that a goal in the
   * robot's own frame does not run ahead of the robot from one alternative to the next.
   */
  toGlobal({ header, pose }: PoseStamped): PoseMessage | FailureReason {
    const { globalFrame } = this.#host.robot;
    const key = `${toSeconds(header.stamp)} ${header.frame_id}`;
    const transform = this.#pinned.get(key) ?? this.lookup(globalFrame, header.frame_id || globalFrame);
    if ("code" in transform) return transform;
    if (toSeconds(header.stamp) > 0) this.#pinned.set(key, transform);
    return chain(transform, pose);
  }

  /** The pose of the frame `source` in the frame `target`, if every step between them is fresh. */
  lookup(target: string, source: string): Transform | FailureReason {
    const above = this.#ancestry(frameName(target));
    const below = this.#ancestry(frameName(source));
    const common = below.find((frame) => above.includes(frame));
    if (common === undefined) {
      const message = `TF has no transform from "${source}" to "${target}". Check that localisation runs and has its initial pose, and the frames' names.`;
      return { code: "NO_POSE", message };
    }
    const sourcePose = this.#descend(below.slice(0, below.indexOf(common)));
    const targetPose = this.#descend(above.slice(0, above.indexOf(common)));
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

  #descend(frames: readonly string[]): Transform | FailureReason {
    let pose = IDENTITY;
    for (const frame of frames) {
      const { parent, transform, heard } = this.#links.get(frame) as FrameEdge;
      const ageS = heard ? ageOf(heard.stamp, heard.receivedS, this.#host.nowS) : 0;
      if (ageS > MAX_AGE_S) return tooOld("NO_POSE", `The transform from "${frame}" to "${parent}"`, ageS, MAX_AGE_S);
      pose = chain(transform, pose);
    }
    return pose;
  }
}

/** As in tf2, a leading slash is no part of a frame's name. */
function frameName(id: string): string {
  return id.startsWith("/") ? id.slice(1) : id;
}
