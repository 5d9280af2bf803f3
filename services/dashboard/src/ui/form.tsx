import { CircleAlert } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';
import { faultIn } from '../api/client.ts';
import { Notice } from './badge.tsx';
import { Button } from './button.tsx';
import { type Closable, Dialog, DialogButtons } from './dialog.tsx';

/** A form's entries by name. One that was left blank is `undefined`. */
export type Entries = Record<string, string | undefined>;

const FormError = createContext<Error | null>(null);

interface FormProps {
  error: Error | null;
  onSubmit: (entries: Entries) => void;
  buttons: ReactNode;
  children: ReactNode;
}

/** The API checks what is entered: its message is shown, and the fields that it names are marked. */
export function Form({ error, onSubmit, buttons, children }: FormProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const entries = [...new FormData(event.currentTarget)];
        onSubmit(Object.fromEntries(entries.map(([name, value]) => [name, String(value).trim() || undefined])));
      }}
    >
      <FormError value={error}>{children}</FormError>
      {error && <ErrorNotice key={error.message} error={error} />}
      {buttons}
    </form>
  );
}

const bringIntoView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

export function ErrorNotice({ error }: { error: Error }) {
  return (
    <div role="alert" ref={bringIntoView}>
      <Notice tone="bad" icon={CircleAlert}>
        {error.message}
      </Notice>
    </div>
  );
}

interface FormDialogProps extends Closable, Pick<FormProps, 'onSubmit' | 'children'> {
  title: string;
  submitLabel: string;
  action?: { isPending: boolean; error: Error | null };
  dangerous?: boolean;
  disabled?: boolean;
}

export function FormDialog({ title, submitLabel, action, dangerous, disabled, onClose, ...form }: FormDialogProps) {
  const buttons = (
    <DialogButtons>
      <Button onClick={onClose}>Close</Button>
      <Button type="submit" variant={dangerous ? 'danger' : 'primary'} disabled={disabled || action?.isPending}>
        {submitLabel}
      </Button>
    </DialogButtons>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form error={action?.error ?? null} buttons={buttons} {...form} />
    </Dialog>
  );
}

type FieldProps = { label: string; name: string; hint?: ReactNode } & (
  | ({ as?: 'input' } & ComponentProps<'input'>)
  | ({ as: 'select' } & ComponentProps<'select'>)
  | ({ as: 'textarea' } & ComponentProps<'textarea'>)
);

export function Field({ label, hint, as = 'input', ...control }: FieldProps) {
  const id = useId();
  const Control = as as 'input';
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Control
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={faultIn(use(FormError), control.name)}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...(control as ComponentProps<'input'>)}
      />
      {hint && (
        <span id={`${id}-hint`} className="soft small">
          {hint}
        </span>
      )}
    </div>
  );
}
