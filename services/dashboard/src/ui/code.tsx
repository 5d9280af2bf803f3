import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { type Block, blocksOf } from '../text/blocks.ts';
import { isJson, layOutJson, piecesOf } from '../text/json-layout.ts';
import { formatBytes } from '../text/numbers.ts';
import { Button } from './button.tsx';
import { CopyButton } from './copy.tsx';
import './code.css';

interface CodeFrameProps {
  title: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function CodeFrame({ title, actions, children }: CodeFrameProps) {
  return (
    <div className="code-frame">
      <div className="code-bar">
        <span className="soft">{title}</span>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** A command or a secret: short text to copy. */
export function Snippet({ title, text }: { title: string; text: string }) {
  return (
    <CodeFrame title={title} actions={<CopyButton label="Copy" text={text} showsLabel />}>
      <pre>{text}</pre>
    </CodeFrame>
  );
}

/** A body of any size. JSON is laid out; the Copy button always gives the text as it was sent. */
export function Payload({ title, text }: { title: string; text: string }) {
  const [raw, setRaw] = useState(false);
  const json = useMemo(() => isJson(text), [text]);
  const bytes = useMemo(() => new TextEncoder().encode(text).length, [text]);
  const laidOut = json && !raw;
  const blocks = useMemo(() => blocksOf(laidOut ? layOutJson(text) : text), [text, laidOut]);
  const actions = (
    <>
      {json && (
        <Button variant="quiet" onClick={() => setRaw(!raw)}>
          {raw ? 'Show laid out' : 'Show raw'}
        </Button>
      )}
      <CopyButton label={`Copy the ${title.toLowerCase()}`} text={text} />
    </>
  );
  return (
    <CodeFrame title={`${title} · ${formatBytes(bytes)}`} actions={actions}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section className="code-scroll" aria-label={title} tabIndex={0}>
        <pre>
          {blocks.map((block) => (
            <CodeBlock key={block.start} block={block} coloured={laidOut && block.wholeLines} />
          ))}
        </pre>
      </section>
    </CodeFrame>
  );
}

/** All the text is in the page, where the browser's search finds it; a block is laid out and coloured once in view. */
function CodeBlock({ block, coloured }: { block: Block; coloured: boolean }) {
  const element = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(block.start === 0);
  useEffect(() => {
    if (seen || !element.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen]);

  const content = useMemo(() => (coloured && seen ? colour(block.text) : block.text), [block, coloured, seen]);
  return (
    <code ref={element} className={seen ? undefined : 'code-unseen'}>
      {content}
    </code>
  );
}

function colour(lines: string): ReactNode {
  return piecesOf(lines).map(({ kind, text }, index) => {
    if (kind === 'plain') return text;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: pieces are never reordered
      <span key={index} className={`json-${kind}`}>
        {text}
      </span>
    );
  });
}
