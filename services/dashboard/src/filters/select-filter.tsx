interface SelectFilterProps {
  label: string;
  value: string | undefined;
  /** Labels by value; '' is no filter. */
  options: Record<string, string>;
  onChange: (value: string | undefined) => void;
}

export function SelectFilter({ label, value = '', options, onChange }: SelectFilterProps) {
  // An address can name a value that is not offered, and the control must not hide that it applies.
  const shown = Object.hasOwn(options, value) ? options : { ...options, [value]: value };
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value || undefined)}>
      {Object.entries(shown).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
