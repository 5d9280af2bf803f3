import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
}

export function Button({ variant, icon: Icon, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${variant ?? ''}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button className="button quiet icon-only" aria-label={label} title={label} {...rest} />;
}
