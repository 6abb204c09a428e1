import "@xyflow/react/dist/style.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/forms.css";
import "./styles/canvas.css";
import "./styles/dock.css";
import "./styles/replay.css";
import { createRoot } from "react-dom/client";
import { messageOf } from "./api/client";
import { openWorkspace } from "./document/file";
import { loadSchema } from "./schema/store";
import { App } from "./shell/App";
import { onShortcut } from "./shell/shortcuts";

const root = createRoot(document.getElementById("root") as HTMLElement);
addEventListener("keydown", onShortcut, { capture: true });
Promise.all([loadSchema(), openWorkspace()]).then(
  () => root.render(<App />),
  (error: unknown) => root.render(<div className="empty" role="alert"><h3>The Studio cannot start</h3><p>{messageOf(error)}</p></div>),
);
