import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { textInBase64 } from '../../../../core/base/base64-text.ts';
import { asObject, asString, type Json, type JsonObject } from '../../../../core/base/json.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg } from '../../../../core/base/text.ts';
import { formatBytes } from '../../../../core/base/units.ts';
import { escapeLine } from '../../../view/escape.ts';
import { CopyButton } from '../../parts/copy-button.tsx';
import { t } from '../../words.ts';
import { JsonTree } from '../parts/json-tree.tsx';
import { TextBlock } from '../parts/long-text.tsx';
import { type Part, partsOf } from './json-in-text.ts';

const MEDIA_TYPE = /^(image|audio)\/[\w.+-]+/i;
const TEXT_TYPE = /^text\/|^application\/(?:\S+\+)?(?:json|xml|yaml)\b/i;

export function Tree({ value }: { readonly value: Json }): JSX.Element {
  const text = useMemo(() => writeJson(value, { indent: 2 }), [value]);
  return (
    <div class="block">
      <JsonTree value={value} />
      <CopyButton text={text} />
    </div>
  );
}

/** A content block, or the contents of a resource. No address in it is ever loaded or linked. */
export function Content({ block }: { readonly block: Json }): JSX.Element {
  const outer = asObject(block) ?? {};
  const fields = asObject(outer.resource) ?? outer;
  const [text, data, uri] = [fields.text, fields.data ?? fields.blob, fields.uri].map(asString);
  if (text === undefined && data === undefined) return <Tree value={block} />;
  return (
    <div class="content">
      {uri !== undefined && (
        <p class="hint uri">{escapeLine([uri, asString(fields.mimeType)].filter(Boolean).join(' · '))}</p>
      )}
      {text === undefined ? <Media data={data ?? ''} fields={fields} /> : <TextContent text={text} />}
    </div>
  );
}

function TextContent({ text }: { readonly text: string }): JSX.Element {
  const parts = useMemo(() => partsOf(text), [text]);
  const jsonLength = parts.reduce((sum, part) => sum + (part.json === undefined ? 0 : part.text.length), 0);
  const [choice, setPlain] = useState<boolean>();
  // A page or a source file with some JSON in it reads better in one piece.
  const isPlain = choice ?? jsonLength < text.length / 2;
  if (text === '') return <p class="hint">{t(msg`The text is empty.`)}</p>;
  if (jsonLength === 0) return <TextBlock text={text} />;
  return (
    <>
      {(isPlain ? [{ text }] : parts).map((part: Part, place) =>
        part.json === undefined ? (
          <TextBlock key={place} text={part.text} />
        ) : (
          <Tree key={place} value={part.json} />
        ),
      )}
      <p class="hint">
        {t(msg`This text holds JSON.`)}{' '}
        <button type="button" class="link" onClick={() => setPlain(!isPlain)}>
          {t(isPlain ? msg`Show it as a tree` : msg`Show it as text`)}
        </button>
      </p>
    </>
  );
}

function Media({ data, fields }: { readonly data: string; readonly fields: JsonObject }): JSX.Element {
  const given = asString(fields.mimeType) ?? '';
  const [type, kind] = MEDIA_TYPE.exec(given) ?? [];
  const [size, setSize] = useState<string>();
  const [isBroken, setBroken] = useState(false);
  const text = useMemo(() => (TEXT_TYPE.test(given) ? textInBase64(data) : undefined), [given, data]);
  if (text !== undefined) return <TextContent text={text} />;
  // An SVG in an img element can run no script and load nothing.
  const source = `data:${type};base64,${data}`;
  const facts = [given, size, formatBytes(Math.floor((data.length * 3) / 4))].filter(Boolean).join(' · ');
  return (
    <figure class="media">
      {isBroken && (
        <p class="warning">{t(msg`The browser cannot decode this. Its type or its base64 may be wrong.`)}</p>
      )}
      {!isBroken && kind?.toLowerCase() === 'image' && (
        <img
          src={source}
          alt={t(msg`An image in the result`)}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setBroken(true)}
        />
      )}
      {!isBroken && kind?.toLowerCase() === 'audio' && (
        // biome-ignore lint/a11y/useMediaCaption: a server's audio has no captions
        <audio controls src={source} onError={() => setBroken(true)} />
      )}
      <figcaption>{kind ? escapeLine(facts) : t(msg`Binary data: ${facts}`)}</figcaption>
    </figure>
  );
}
