import { Eye, EyeOff, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { call } from '../../api/client.ts';
import { useAction, useApi } from '../../api/hooks.ts';
import { Button } from '../../ui/button.tsx';
import { Snippet } from '../../ui/code.tsx';
import { type Closable, DialogButton } from '../../ui/dialog.tsx';
import { type Entries, Field, FormDialog } from '../../ui/form.tsx';
import { Card } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';

/** The secret is fetched only when it is asked for. */
export function SecretCard({ id }: { id: string }) {
  const [shown, setShown] = useState(false);
  const rotate = (close: () => void) => <RotateDialog id={id} onRotated={() => setShown(true)} onClose={close} />;
  return (
    <Card title="Signing secret">
      <div className="padded stack">
        <p className="soft">The receiver verifies each request with it, through any Standard Webhooks library.</p>
        {shown && <Secret id={id} />}
        <div className="row">
          <Button icon={shown ? EyeOff : Eye} onClick={() => setShown(!shown)}>
            {shown ? 'Hide' : 'Reveal'}
          </Button>
          <DialogButton icon={RefreshCw} dialog={rotate}>
            Rotate…
          </DialogButton>
        </div>
      </div>
    </Card>
  );
}

function Secret({ id }: { id: string }) {
  return (
    <Loaded query={useApi('GET /api/v1/webhooks/{id}/secret', { params: { id } }, { gcTime: 0 })}>
      {({ secret, overlapUntil }) => (
        <>
          <Snippet title="Current secret" text={secret} />
          {overlapUntil && (
            <p>
              The previous secret signs as well until <Time at={overlapUntil} as="minute" />.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function RotateDialog({ id, onRotated, onClose }: Closable & { id: string; onRotated: () => void }) {
  const rotate = useAction(
    ({ overlap }: Entries) =>
      call('POST /api/v1/webhooks/{id}/rotate-secret', { params: { id }, body: { overlapSeconds: Number(overlap) } }),
    {
      onSuccess() {
        onRotated();
        onClose();
      },
    },
  );
  return (
    <FormDialog
      title="Rotate the secret"
      submitLabel="Rotate"
      action={rotate}
      onSubmit={rotate.mutate}
      onClose={onClose}
    >
      <Field
        as="select"
        label="Keep signing with the old secret as well"
        name="overlap"
        defaultValue="86400"
        hint="Until then requests carry both signatures, so the receiver can change over without a failure."
      >
        <option value="0">No, it has leaked</option>
        <option value="3600">For an hour</option>
        <option value="86400">For a day</option>
        <option value="604800">For a week</option>
      </Field>
    </FormDialog>
  );
}
