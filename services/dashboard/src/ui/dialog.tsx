import { X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, IconButton } from './button.tsx';
import './dialog.css';

export interface Closable {
  onClose: () => void;
}

/** The focus goes to the first field, and afterwards back to what opened the dialog. */
function showModal(dialog: HTMLDialogElement) {
  const opener = document.activeElement as HTMLElement | null;
  dialog.showModal();
  dialog.querySelector<HTMLElement>('input, select, textarea')?.focus();
  return () => {
    dialog.close();
    opener?.focus();
  };
}

export function Dialog({ title, onClose, children }: Closable & { title: string; children: ReactNode }) {
  const titleId = useId();
  return createPortal(
    <dialog ref={showModal} aria-labelledby={titleId} onCancel={onClose}>
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </div>
      <div className="stack">{children}</div>
    </dialog>,
    document.body,
  );
}

export function DialogButtons({ children }: { children: ReactNode }) {
  return <div className="dialog-buttons">{children}</div>;
}

/** A button with the dialog that it opens. The dialog starts afresh each time. */
export function DialogButton({
  dialog,
  ...button
}: ComponentProps<typeof Button> & { dialog: (onClose: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
