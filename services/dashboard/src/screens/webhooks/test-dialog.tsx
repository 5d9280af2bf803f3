import { call } from '../../api/client.ts';
import { useAction } from '../../api/hooks.ts';
import { isJson } from '../../text/json-layout.ts';
import { formatSpan } from '../../text/times.ts';
import type { Closable } from '../../ui/dialog.tsx';
import { type Entries, Field, FormDialog } from '../../ui/form.tsx';
import { AnswerBadge, Exchange } from '../deliveries/drawer/exchange.tsx';

export function TestDialog({ id, onClose }: Closable & { id: string }) {
  const send = useAction(async ({ event = '', data = 'null' }: Entries) => {
    if (!isJson(data)) throw new Error('The data is not JSON. Text needs double quotes around it.');
    const bodyText = `{"event":${JSON.stringify(event)},"data":${data}}`;
    return call('POST /api/v1/webhooks/{id}/test', { params: { id }, bodyText });
  });
  const attempt = send.data;
  return (
    <FormDialog
      title="Send a test event"
      submitLabel={send.isPending ? 'Waiting for an answer…' : 'Send'}
      action={send}
      onSubmit={send.mutate}
      onClose={onClose}
    >
      <Field label="Event type" name="event" defaultValue="hookline.test" required />
      <Field
        as="textarea"
        label="Data"
        name="data"
        className="mono"
        rows={2}
        defaultValue={'{"hello": "world"}'}
        hint="One signed request. It is not retried, and is not kept in the log."
      />
      {attempt && (
        <div>
          <div className="row" role="status">
            <strong>{attempt.code ? 'The test failed' : 'The test was delivered'}</strong>
            <AnswerBadge attempt={attempt} />
            <span className="soft">{formatSpan(attempt.durationMs)}</span>
          </div>
          <Exchange attempt={attempt} />
        </div>
      )}
    </FormDialog>
  );
}
