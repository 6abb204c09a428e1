import { Component, type ReactNode } from "react";
import { messageOf } from "../api/client";
import { editor } from "../document/store";
import { useView } from "../shell/view";
import { Pending } from "./Empty";

/** Keeps a pane that cannot draw the document from taking the window, and so undo, with it. It tries again at any change. */
export class Contained extends Component<{ className: string; children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};
  private stops: (() => void)[] = [];

  static getDerivedStateFromError = (error: unknown): { error: string } => ({ error: messageOf(error) });

  override componentDidMount(): void {
    const retry = (): void => void (this.state.error !== undefined && this.setState({ error: undefined }));
    this.stops = [editor.store.subscribe(retry), useView.subscribe(retry)];
  }

  override componentWillUnmount(): void {
    this.stops.forEach((stop) => stop());
  }

  override render(): ReactNode {
    return this.state.error === undefined ? this.props.children : <div className={this.props.className}><Pending error={this.state.error} /></div>;
  }
}
