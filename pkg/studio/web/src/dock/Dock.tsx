import { Maximize2, Minimize2 } from "lucide-react";
import { useState, type PointerEvent, type ReactElement } from "react";
import { useAnalysis } from "../document/analysis";
import { showTab, TABS, useView, type Tab } from "../shell/view";
import { IconButton } from "../ui/Buttons";
import { Contained } from "../ui/Contained";
import { useCall } from "./call";
import { Code } from "./Code";
import { Problems } from "./Problems";
import { Prove } from "./Prove";
import { Run } from "./Run";
import { StepThrough } from "./StepThrough";
import { Tasks } from "./Tasks";
import { Tests } from "./Tests";
import { Versions } from "./Versions";

const PANELS: Record<Tab, () => ReactElement> = { Problems, Tests, Prove, "Step through": StepThrough, Tasks, Run, Code, Versions };

const ROOMY: Tab[] = ["Step through", "Tasks", "Run", "Code"];

export function Dock(): ReactElement {
  const tab = useView((view) => view.tab);
  const documents = useView((view) => view.documents);
  const problems = useAnalysis(({ check, plan }) => check.diagnostics.length + (plan?.blocking ?? 0));
  const calling = useCall((call) => call.socket !== undefined);
  const current = useCall((call) => call.current);
  const [large, setLarge] = useState(false);
  const [height, setHeight] = useState<number>();
  const resize = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) setHeight(innerHeight - event.clientY);
  };
  const Panel = PANELS[tab];
  return (
    <section className={large ? "dock large" : ROOMY.includes(tab) ? "dock roomy" : "dock"} style={{ height }}>
      <div className="grip" onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)} onPointerMove={resize} />
      <div className="tabs" role="tablist">
        {TABS.map((name) => (
          <button key={name} role="tab" aria-selected={name === tab} onClick={() => showTab(name)}>
            {name}
            {name === "Problems" && problems > 0 && <span className="badge">{problems}</span>}
            {name === "Run" && calling && <i className={current ? "dot live" : "dot warning"} title={current ? "A call is under way" : "The call runs an earlier revision"} />}
          </button>
        ))}
      </div>
      <IconButton icon={large ? Minimize2 : Maximize2} label={large ? "Shrink the dock" : "Enlarge the dock"} onClick={() => { setLarge(!large); setHeight(undefined); }} />
      <div className="panel" role="tabpanel" aria-label={tab}><Contained className="stack"><Panel key={documents} /></Contained></div>
    </section>
  );
}
