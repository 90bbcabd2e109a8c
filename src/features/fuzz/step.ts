import { viewOf } from '../../core/answer/answer-view.ts';
import { type Capture, readCapture } from '../../core/answer/capture.ts';
import { keyOf } from '../../core/answer/id-evidence.ts';
import { asObject, type Json, type JsonObject } from '../../core/base/json.ts';
import { forEachLeaf, leafText, mapLeaves } from '../../core/base/json-leaves.ts';
import { numberInside } from '../../core/base/json-parse.ts';
import { resolvePath } from '../../core/base/json-pointer.ts';
import { sameJson } from '../../core/base/json-write.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { Fault } from '../faults/fault.ts';
import type { Tool } from './tool.ts';

/** One call of a sequence. Steps are compared by identity. */
export interface Step {
  readonly tool: Tool;
  readonly args: JsonObject;
  /** The arguments before they were varied, to which shrinking tries to return. */
  readonly plain: JsonObject;
  /** What its made-up names were numbered with. */
  readonly serial: number;
  readonly links: readonly Link[];
  /** What is unusual about it, such as the argument that was varied. The same trigger suggests the same fault. */
  readonly trigger: string;
  /** The step that it was shrunk from, which later steps are linked to. */
  readonly original?: Step | undefined;
}

/** An argument that came from an earlier answer. When the steps are taken again, it is read from the new answer. */
export interface Link {
  /** The argument's name, at any depth. */
  readonly key: string;
  readonly value: Json;
  readonly from: Step;
  readonly capture: Capture;
}

/** A step as it was taken. */
export interface Exchange {
  readonly step: Step;
  /** As they were sent. */
  readonly args: JsonObject;
  readonly answer: ResultOrError | undefined;
  readonly isValid: boolean;
  readonly isSuccess: boolean;
  readonly faults: readonly Fault[];
}

export function originalOf(step: Step): Step {
  return step.original ?? step;
}

/** The arguments with each linked value replaced. `valueFor` gives nothing to leave one as it is. */
export function withLinks({ args, links }: Step, valueFor: (link: Link) => Json | undefined): JsonObject {
  if (links.length === 0) return args;
  const leaf = (value: Json, path: readonly string[]): Json => {
    const link = links.find((each) => each.key === keyOf(path) && sameJson(each.value, value));
    return (link && valueFor(link)) ?? value;
  };
  return asObject(mapLeaves(args, { leaf })) ?? args;
}

/** The value at a capture, in the type that the argument has: an id in a sentence is text, even if it is a number. */
export function capturedValue(
  answer: ResultOrError | undefined,
  capture: Capture,
  like: Json,
): Json | undefined {
  const text = answer && leafText(readCapture(viewOf(answer), capture));
  return text === undefined || typeof like === 'string' ? text : numberInside(text);
}

/** A function that gives the made-up names of these steps new serials, for a server that has seen them already. */
export function renaming(steps: readonly Step[], nextSerial: () => number): (args: JsonObject) => JsonObject {
  const names = new Map<string, Json>();
  for (const { tool, serial } of steps) {
    const fresh = tool.inputs.plain({ serial: nextSerial(), isFull: true });
    forEachLeaf(tool.inputs.plain({ serial, isFull: true }), (leaf, path) => {
      if (typeof leaf === 'string' && !names.has(leaf)) names.set(leaf, resolvePath(fresh, path) ?? leaf);
    });
  }
  return (args) =>
    asObject(mapLeaves(args, { leaf: (leaf) => (typeof leaf === 'string' && names.get(leaf)) || leaf })) ??
    args;
}

/** A link whose value was varied away would keep its source in the sequence for nothing. */
export function withUsedLinks(step: Step): Step {
  const used = new Set<Link>();
  withLinks(step, (link) => void used.add(link));
  return used.size === step.links.length ? step : { ...step, links: [...used] };
}

/** The names of the arguments that differ from the plain ones. */
export function variedIn({ args, plain }: Step): string[] {
  return Object.keys({ ...args, ...plain }).filter((name) => !sameJson(args[name], plain[name]));
}
