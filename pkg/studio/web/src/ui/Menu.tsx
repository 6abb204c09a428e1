import { useId, useRef, useState, type ReactElement, type ReactNode, type ToggleEvent } from "react";

const MARGIN = 12;
const ENOUGH = 300;

/** A button with a popover, which opens upwards if there is little room below. */
export function Menu({ label, className, children }: { label: ReactNode; className: string; children: ReactNode }): ReactElement {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const toggle = ({ newState, currentTarget: { style } }: ToggleEvent<HTMLDivElement>): void => {
    setOpen(newState === "open");
    if (!button.current) return;
    const { top, bottom, left } = button.current.getBoundingClientRect();
    const below = innerHeight - bottom >= Math.min(top, ENOUGH);
    style.inset = `${below ? `${bottom + 4}px` : "auto"} auto ${below ? "auto" : `${innerHeight - top + 4}px`} min(${left}px, 100vw - var(--menu-width) - ${MARGIN}px)`;
    style.maxHeight = `${(below ? innerHeight - bottom : top) - MARGIN}px`;
  };
  return (
    <>
      <button ref={button} className={className} popoverTarget={id} aria-haspopup="menu">{label}</button>
      <div id={id} className="menu" role="menu" popover="auto" onBeforeToggle={toggle} onClick={(event) => event.currentTarget.hidePopover()}>
        {open && children}
      </div>
    </>
  );
}

interface ItemProps {
  hint?: string;
  shortcut?: string;
  disabled?: boolean;
  onClick: () => unknown;
  children: string;
}

export function MenuItem({ hint, shortcut, disabled, onClick, children }: ItemProps): ReactElement {
  return (
    <button role="menuitem" aria-label={children} title={hint} disabled={disabled} onClick={() => void onClick()}>
      <span>{children}{shortcut && <kbd>{shortcut}</kbd>}</span>
      {hint && <small>{hint}</small>}
    </button>
  );
}
