import type { ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import type { Closable } from './dialog.tsx';
import { FormDialog } from './form.tsx';
import { toast } from './toast.tsx';

interface ConfirmProps extends Closable {
  title: string;
  submitLabel: string;
  act: () => Promise<unknown>;
  /** Said once it has happened. */
  done: string;
  dangerous?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

/** Says what a change will do, and makes it on a second click. */
export function Confirm({ act, done, ...dialog }: ConfirmProps) {
  const action = useAction(act, {
    onSuccess() {
      toast(done);
      dialog.onClose();
    },
  });
  return <FormDialog {...dialog} action={action} onSubmit={() => action.mutate()} />;
}
