import { X, type LucideIcon } from "lucide-react";
import type { ReactElement } from "react";

interface ButtonProps {
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, ...rest }: ButtonProps & { icon: LucideIcon }): ReactElement {
  return <button type="button" className="icon-button" aria-label={label} title={label} {...rest}><Icon /></button>;
}

export const RemoveButton = (props: ButtonProps): ReactElement => <IconButton icon={X} {...props} />;

interface ChoiceProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

export function Segmented<T extends string>({ label, options, value, onChange }: ChoiceProps<T>): ReactElement {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>{options[option]}</button>
      ))}
    </div>
  );
}
