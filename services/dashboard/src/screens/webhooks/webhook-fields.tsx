import type { ReactNode } from 'react';
import { type Entries, Field } from '../../ui/form.tsx';

/** The fields that a new webhook and an edited one share. `children` follow the URL. */
export function WebhookFields({ initial, children }: { initial?: Entries; children?: ReactNode }) {
  const named = (name: string) => ({ name, defaultValue: initial?.[name] });
  return (
    <>
      <Field label="URL" {...named('url')} inputMode="url" placeholder="https://example.com/webhooks" required />
      {children}
      <Field label="Description" {...named('description')} placeholder="Optional" />
      <Field
        label="Event types"
        {...named('events')}
        placeholder="All events"
        hint="Types or prefixes with commas between, such as order.paid, sms.*"
      />
      <details open={Boolean(initial)}>
        <summary className="soft">Headers, limits and body</summary>
        <div className="stack more-fields">
          <Field
            as="textarea"
            label="Headers"
            {...named('headers')}
            className="mono"
            rows={2}
            placeholder="Authorization: Bearer …"
            hint="One to a line. Values are kept secret; leave *** to keep a stored one."
          />
          <div className="columns">
            <Field
              label="Concurrency"
              {...named('maxConcurrency')}
              type="number"
              placeholder="64"
              hint="Requests open at once."
            />
            <Field
              label="Rate limit"
              {...named('rateLimit')}
              type="number"
              step="any"
              placeholder="None"
              hint="Attempts a second."
            />
          </div>
          <Field as="select" label="Body" {...named('body')}>
            <option value="event">The whole event</option>
            <option value="data">Only its data</option>
          </Field>
        </div>
      </details>
    </>
  );
}
