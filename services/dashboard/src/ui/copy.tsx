import copyToClipboard from 'copy-to-clipboard';
import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from './button.tsx';

interface CopyButtonProps {
  label: string;
  /** A function, for text that takes work to make. */
  text: string | (() => string);
  showsLabel?: boolean;
}

export function CopyButton({ label, text, showsLabel }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  const icon = copied ? Check : Copy;
  async function copy() {
    setCopied(await copyToClipboard(typeof text === 'string' ? text : text()));
    setTimeout(() => setCopied(false), 1500);
  }
  return showsLabel ? (
    <Button variant="quiet" icon={icon} onClick={copy}>
      {label}
    </Button>
  ) : (
    <IconButton label={label} icon={icon} onClick={copy} />
  );
}

/** An id, URL or the like, with a button that copies it. */
export function Copyable({ what, text }: { what: string; text: string }) {
  return (
    <span className="inline copyable">
      <code>{text}</code>
      <CopyButton label={`Copy the ${what}`} text={text} />
    </span>
  );
}
