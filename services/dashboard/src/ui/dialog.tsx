import { X } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use, useId, useState } from 'react';
import { useLocation } from 'react-router';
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
  return (
    <dialog ref={showModal} aria-labelledby={titleId} onCancel={onClose}>
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close the dialog" icon={X} onClick={onClose} />
      </div>
      <div className="stack">{children}</div>
    </dialog>
  );
}

export function DialogButtons({ children }: { children: ReactNode }) {
  return <div className="dialog-buttons">{children}</div>;
}

const ShowDialog = createContext<(dialog: ReactNode) => void>(() => {});

/**
 * Holds the open dialog, so that it outlives its button: a replay's progress stays up when the failure that offered it
 * is gone. Leaving the screen closes it.
 */
export function DialogHost({ children }: { children: ReactNode }) {
  const { pathname } = useLocation();
  const [open, setOpen] = useState<{ dialog: ReactNode; pathname: string }>();
  if (open && open.pathname !== pathname) setOpen(undefined);
  return (
    <ShowDialog value={(dialog) => setOpen({ dialog, pathname })}>
      {children}
      {open?.dialog}
    </ShowDialog>
  );
}

interface DialogButtonProps extends ComponentProps<typeof Button> {
  /** Called on the click, so the dialog keeps what it was opened with. */
  dialog: (onClose: () => void) => ReactNode;
}

export function DialogButton({ dialog, ...button }: DialogButtonProps) {
  const show = use(ShowDialog);
  return <Button {...button} onClick={() => show(dialog(() => show(null)))} />;
}
