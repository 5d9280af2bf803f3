import { type LucideIcon, Search } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';

const TYPING_PAUSE_MS = 400;

interface TextFilterProps {
  label: string;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  icon?: LucideIcon;
  /** The screen's main search: it takes the spare width, and the `/` key. */
  main?: boolean;
}

/** Applies what is typed after a pause, or on Enter. */
export function TextFilter({ label, value = '', onChange, icon: Icon = Search, main }: TextFilterProps) {
  const [draft, setDraft] = useState<string>();
  function apply() {
    if (draft !== undefined && draft.trim() !== value) onChange(draft.trim() || undefined);
  }
  const applyLatest = useEffectEvent(apply);
  useEffect(() => {
    const timer = draft === undefined ? undefined : setTimeout(applyLatest, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  // A change from elsewhere, such as the Back button, replaces the draft.
  useEffect(() => setDraft((typed) => (typed?.trim() === value ? typed : undefined)), [value]);

  return (
    <label className={main ? 'text-filter main-search' : 'text-filter'}>
      <Icon />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        autoCapitalize="off"
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && apply()}
      />
    </label>
  );
}
