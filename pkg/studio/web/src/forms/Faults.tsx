import type { ReactElement } from "react";
import { useShallow } from "zustand/shallow";
import { useAnalysis } from "../document/analysis";

/** What check says of exactly this place. */
export function Faults({ path }: { path: string }): ReactElement {
  const faults = useAnalysis(useShallow(({ check }) => check.diagnostics.filter((fault) => fault.path === path)));
  return <>{faults.map((fault, index) => <p key={index} className={`fault ${fault.severity}`}>{fault.message}</p>)}</>;
}
