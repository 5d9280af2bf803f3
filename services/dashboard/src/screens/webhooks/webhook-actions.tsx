import { DAY } from '@hookline/core/duration';
import type { Webhook } from '@hookline/wire';
import { History, Send } from 'lucide-react';
import { DialogButton } from '../../ui/dialog.tsx';
import { RecoverDialog } from '../replays/recover-dialog.tsx';
import { TestDialog } from './test-dialog.tsx';

export function WebhookActions({ webhook: { id, failingSince } }: { webhook: Webhook }) {
  // What failed first may have been published well before the failing began; a day errs on the side of too much.
  const since = () => new Date((failingSince ? Date.parse(failingSince) : Date.now()) - DAY).toISOString();
  return (
    <>
      <DialogButton icon={Send} dialog={(close) => <TestDialog id={id} onClose={close} />}>
        Send a test…
      </DialogButton>
      <DialogButton icon={History} dialog={(close) => <RecoverDialog id={id} since={since()} onClose={close} />}>
        Replay missed…
      </DialogButton>
    </>
  );
}
