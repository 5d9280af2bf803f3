import type { Attempt } from '@hookline/wire';
import { Lightbulb } from 'lucide-react';
import { adviceFor } from '../../../text/advice.ts';
import { curlCommand } from '../../../text/curl.ts';
import { countOf } from '../../../text/numbers.ts';
import { Badge, Notice } from '../../../ui/badge.tsx';
import { Payload } from '../../../ui/code.tsx';
import { CopyButton } from '../../../ui/copy.tsx';
import { Facts } from '../../../ui/page.tsx';
import { EventBody } from '../../events/event-body.tsx';
import { CODE_LABELS } from '../status.tsx';
import './exchange.css';

export function AnswerBadge({ attempt: { code, response } }: { attempt: Attempt }) {
  const label = response ? String(response.status) : CODE_LABELS[code ?? 'WEBHOOK_UNREACHABLE'];
  return <Badge tone={code ? 'bad' : 'good'} label={label} />;
}

/** One attempt in full: what went wrong and what to do about it, the answer, and the request. */
export function Exchange({ attempt }: { attempt: Attempt }) {
  const { request, response, reason } = attempt;
  const { body } = request;
  const advice = adviceFor(attempt);
  return (
    <div className="exchange">
      {advice && (
        <Notice tone="warn" icon={Lightbulb}>
          <p className="exchange-reason">
            <strong>{reason}</strong>
          </p>
          <p>{advice}</p>
        </Notice>
      )}
      {response && (
        <>
          <Headers title="Response" headers={response.headers} />
          {response.body ? (
            <Payload title="Response body" text={response.body} />
          ) : (
            <p className="soft">The response had no body.</p>
          )}
        </>
      )}
      <Headers title="Request" headers={request.headers} />
      <div className="exchange-target">
        <code>
          <strong>POST</strong> {request.url}
        </code>
        {body !== null && <CopyButton label="Copy as curl" text={() => curlCommand({ ...request, body })} showsLabel />}
      </div>
      <EventBody title="Request body" body={body} />
    </div>
  );
}

function Headers({ title, headers }: { title: string; headers: Record<string, string> }) {
  return (
    <details className="exchange-headers">
      <summary>
        <strong>{title}</strong>
        <span className="small">{countOf(Object.keys(headers).length, 'header')}</span>
      </summary>
      <div className="mono">
        <Facts facts={Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, value || ' ']))} />
      </div>
    </details>
  );
}
