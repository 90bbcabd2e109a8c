import type { JSX } from 'preact';
import { asArray, asObject, asString, at, type Json, members, without } from '../../../../core/base/json.ts';
import { jsonInside } from '../../../../core/base/json-parse.ts';
import { sameJson, writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import type { ResultOrError } from '../../../../core/protocol/message.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { LongText } from '../parts/long-text.tsx';
import { Content, Tree } from './content.tsx';

const BLOCKS_AT_ONCE = 20;
const LISTS = ['content', 'contents', 'messages'];

/** An answer as a person would see it. The Frames tab has what this leaves out. */
export function AnswerView({
  answer: { result = null, error },
}: {
  readonly answer: ResultOrError;
}): JSX.Element {
  const fields = asObject(result) ?? {};
  const listKey = LISTS.find((key) => asArray(fields[key]));
  const blocks = asArray(fields[listKey ?? '']) ?? [];
  const [shown, more] = useFirstFew(blocks, BLOCKS_AT_ONCE);
  if (error !== undefined) return <RpcError error={error} />;
  if (listKey === undefined) return <Tree value={result} />;
  const { structuredContent } = fields;
  const isRepeated = blocks.some(
    (block) => structuredContent && sameJson(jsonInside(at(block, 'text')), structuredContent),
  );
  const rest = without(fields, listKey, 'structuredContent', 'isError', 'resultType', '_meta');
  return (
    <div class={fields.isError === true ? 'answer failed' : 'answer'}>
      {blocks.length === 0 && <p class="hint">{t(msg`The result has no content.`)}</p>}
      {shown.map((block, index) =>
        listKey === 'messages' ? (
          <PromptMessage key={index} message={block} />
        ) : (
          <Content key={index} block={block} />
        ),
      )}
      {more}
      {isRepeated && <p class="hint">{t(msg`The structured content is the same.`)}</p>}
      {structuredContent !== undefined && !isRepeated && (
        <>
          <h4>{t(msg`Structured content`)}</h4>
          <Tree value={structuredContent} />
        </>
      )}
      {members(rest).length > 0 && (
        <>
          <h4>{t(msg`Other fields`)}</h4>
          <Tree value={rest} />
        </>
      )}
    </div>
  );
}

function PromptMessage({ message }: { readonly message: Json }): JSX.Element {
  return (
    <>
      <h4>{escapeLine(asString(at(message, 'role')) ?? '')}</h4>
      <Content block={at(message, 'content') ?? message} />
    </>
  );
}

function RpcError({ error }: { readonly error: Json }): JSX.Element {
  const message = asString(at(error, 'message'));
  const data = at(error, 'data');
  if (message === undefined) return <Tree value={error} />;
  return (
    <div class="answer failed">
      <div class="block">
        <pre>
          <b>{escapeLine(writeJson(at(error, 'code') ?? null))}</b> <LongText text={message} step={20_000} />
        </pre>
      </div>
      {data !== undefined && <Tree value={data} />}
    </div>
  );
}
