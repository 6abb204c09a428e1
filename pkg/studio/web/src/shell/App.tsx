import { useEffect, type ReactElement } from "react";
import { Middle } from "../canvas/Middle";
import { Dock } from "../dock/Dock";
import { Inspector } from "../forms/Inspector";
import { RemoveButton } from "../ui/Buttons";
import { Contained } from "../ui/Contained";
import { Header } from "./Header";
import { dismiss, useNotice } from "./notice";
import { Sections } from "./Sections";

const NOTICE_MS = 8000;

export function App(): ReactElement {
  return (
    <div className="app">
      <Header />
      <Sections />
      <Contained className="middle"><Middle /></Contained>
      <Dock />
      <Contained className="inspector"><Inspector /></Contained>
      <Toast />
    </div>
  );
}

function Toast(): ReactElement | null {
  const notice = useNotice((state) => state.notice);
  useEffect(() => {
    if (!notice || notice.action) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  const { text, details, action, isError } = notice;
  return (
    <div className={isError ? "toast failed" : "toast"} role="alert">
      <div className="grow">
        {text}
        {details && <ul>{details.map((detail, index) => <li key={index}>{detail}</li>)}</ul>}
      </div>
      {action && <button className="button primary" onClick={() => { dismiss(); void action.run(); }}>{action.label}</button>}
      <RemoveButton label="Dismiss" onClick={dismiss} />
    </div>
  );
}
