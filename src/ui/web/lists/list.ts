import type { ComponentChildren } from 'preact';
import type { JsonObject } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { type Field, type Values, valuesOf } from '../forms/field.ts';
import { redraw } from '../state/redraw.ts';

export const ALL: Field = {
  path: 'all',
  label: msg`The whole list, as JSON`,
  type: 'json',
  isRequired: true,
};

/** A list on the server that is edited an item at a time, and saved whole. */
export interface EditableList {
  /** The list's path under /api. */
  readonly path: string;
  readonly read: () => readonly JsonObject[];
  /** The lists of a session that has ended are only shown. */
  readonly isReadOnly?: boolean;
  readonly adding: Text;
  readonly whenEmpty: Text;
  readonly identify: (item: JsonObject) => string;
  readonly titleOf: (item: JsonObject) => string;
  readonly describe: (item: JsonObject) => ComponentChildren;
  readonly fieldsFor: (values: Values) => readonly Field[];
  /** Fields of MCP that `serve` does not have, and that a pasted item may bring. */
  readonly unsupported?: readonly string[];
  /** Runs when a removal has been undone. */
  readonly afterUndo?: () => Promise<void>;
  /** The values that decide which fields an item has. */
  readonly choicesIn?: (item: JsonObject) => Values;
  readonly inset?: (
    values: Values,
    onChange: (values: Values) => void,
  ) => readonly [number, ComponentChildren];
}

/** What an editor is open for: the item with this identity, one that is not there yet, or all as JSON. */
export type EditTarget = string | typeof NEW_ITEM | typeof WHOLE_LIST;
export const NEW_ITEM = 0;
export const WHOLE_LIST = 1;

export interface Draft {
  readonly values: Values;
  /** The items that the editor was opened on, which saving is meant to replace. */
  readonly base: readonly JsonObject[];
  /** The items that saving would replace instead, once the person has been told so. */
  readonly warnedOf?: readonly JsonObject[];
}

const drafts = new Map<string, Map<EditTarget, Draft>>();

/** The open editors of a list. They outlive a reconnect, a change of view and their item. */
export function draftsOf({ path }: EditableList): ReadonlyMap<EditTarget, Draft> {
  return drafts.get(path) ?? new Map();
}

export function setDraft(list: EditableList, subject: EditTarget, draft: Draft | undefined): void {
  const open = new Map(draftsOf(list));
  if (draft) open.set(subject, draft);
  else open.delete(subject);
  drafts.set(list.path, open);
  redraw();
}

/** A draft of an item, or of the whole list, as it is now. */
export function draftOf(list: EditableList, subject: EditTarget, base: readonly JsonObject[]): Draft {
  const values =
    subject === WHOLE_LIST ? { [ALL.path]: writeJson(base, { indent: 2 }) } : valuesFor(list, base[0] ?? {});
  return { values, base };
}

export function valuesFor(list: EditableList, item: JsonObject): Values {
  const choices = list.choicesIn?.(item) ?? {};
  return { ...valuesOf(list.fieldsFor(choices), item), ...choices };
}
