import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }): ReactElement {
  return <div className="empty"><Icon /><h3>{title}</h3>{children}</div>;
}

/** Stands in for an answer that has not come, or was a refusal. */
export function Pending({ error, children }: { error?: string; children?: ReactNode }): ReactElement {
  if (error === undefined) return <div className="empty waiting" role="status">Working…</div>;
  return <Empty icon={CircleAlert} title="This cannot be shown"><p>{error}</p>{children}</Empty>;
}

export const count = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
