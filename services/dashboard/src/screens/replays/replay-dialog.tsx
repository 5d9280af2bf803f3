import type { NewReplay, Replay } from '@hookline/wire';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../../api/client.ts';
import { EVERY, useAction, useApi } from '../../api/hooks.ts';
import { countDeliveries } from '../../text/numbers.ts';
import { Button } from '../../ui/button.tsx';
import { CountFirst, useDryRun } from '../../ui/count-first.tsx';
import { type Closable, Dialog, DialogButtons } from '../../ui/dialog.tsx';
import { Field, FormDialog } from '../../ui/form.tsx';
import { ReplayProgress } from './replay-progress.tsx';

type Target = Pick<NewReplay, 'filter' | 'dlq' | 'ids'> | { recover: string; since: string };

const askFor = (target: Target, options: Pick<NewReplay, 'dryRun' | 'rateLimit'>) =>
  'recover' in target
    ? call('POST /api/v1/webhooks/{id}/recover', {
        params: { id: target.recover },
        body: { since: target.since, ...options },
      })
    : call('POST /api/v1/replays', { body: { ...target, ...options } });

interface ReplayDialogProps extends Closable {
  title: string;
  target: Target;
  onStarted?: () => void;
  /** What is being replayed, in words or as controls. */
  children?: ReactNode;
}

/** Every bulk replay goes through here: the count first, and progress after. */
export function ReplayDialog({ title, target, onStarted, onClose, children }: ReplayDialogProps) {
  const dryRun = useDryRun(target, () => askFor(target, { dryRun: true }));
  const start = useAction((rateLimit: number | undefined) => askFor(target, { rateLimit }) as Promise<Replay>, {
    onSuccess: onStarted,
  });
  if (start.data) return <Started replay={start.data} onClose={onClose} />;

  const total = dryRun.data?.total;
  return (
    <FormDialog
      title={title}
      submitLabel={total ? `Replay ${countDeliveries(total)}` : 'Replay'}
      action={start}
      disabled={!total}
      onSubmit={({ rateLimit }) => start.mutate(rateLimit ? Number(rateLimit) : undefined)}
      onClose={onClose}
    >
      {children}
      <CountFirst dryRun={dryRun} willBe="sent again" />
      <Field
        label="Rate limit"
        name="rateLimit"
        type="number"
        step="any"
        placeholder="None"
        hint="Deliveries a second. With or without one, live traffic goes first, and the replay slows if the receiver fails."
      />
    </FormDialog>
  );
}

function Started({ replay, onClose }: Closable & { replay: Replay }) {
  const { data } = useApi('GET /api/v1/replays/{id}', { params: { id: replay.id } }, { refetchInterval: EVERY.second });
  return (
    <Dialog title="Replay started" onClose={onClose}>
      <ReplayProgress replay={data ?? replay} />
      <p className="soft">It carries on when you close this.</p>
      <DialogButtons>
        <Link className="button" to="/replays" onClick={onClose}>
          See all replays
        </Link>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogButtons>
    </Dialog>
  );
}
