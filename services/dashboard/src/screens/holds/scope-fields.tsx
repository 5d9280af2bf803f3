import { Field } from '../../ui/form.tsx';

/** What holds and cancellations have in common. A field that is left blank does not narrow the scope. */
export function ScopeFields() {
  return (
    <>
      <Field label="Event type" name="event" placeholder="Every type" hint="A type, or a prefix such as payment.*" />
      <div className="columns">
        <Field label="Tenant" name="tenant" placeholder="Every tenant" />
        <Field label="Webhook id" name="webhook" placeholder="Every webhook" />
      </div>
    </>
  );
}
