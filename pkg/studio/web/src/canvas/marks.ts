// Which stages are active and done. Each panel has its own marks, so none overwrites another's.
import { useEffect } from "react";
import { create } from "zustand";
import type { Standing, Status } from "../api/types";
import { useAnalysis } from "../document/analysis";
import { select, useView, type Tab } from "../shell/view";
import { within } from "../json/pointer";

export interface Marks {
  status: Status;
  skill?: string;
}

const useMarksByTab = create<Partial<Record<Tab, Marks>>>(() => ({}));

export const setMarks = (tab: Tab, marks: Marks | undefined): void => useMarksByTab.setState({ [tab]: marks });

/** A panel that replays shows its own marks. Under any other, the canvas follows the live call. */
export function useMarks(): Marks | undefined {
  const tab = useView((view) => view.tab);
  return useMarksByTab((marks) => marks[tab === "Step through" || tab === "Tasks" ? tab : "Run"]);
}

/** The status of the flow, or of the task in the foreground. */
export function marksOf(standing: Standing | undefined, skill?: string): Marks | undefined {
  if (standing?.active) return { status: standing as Status, skill };
  const task = standing?.tasks?.find(({ id }) => id === standing.foreground);
  return task?.flow ? { status: task.flow, skill: task.skill.name } : undefined;
}

export function useShowMarks(tab: Tab, standing: Standing | undefined, skill?: string): void {
  useEffect(() => setMarks(tab, marksOf(standing, skill)), [tab, standing, skill]);
}

/** Takes the canvas into the skill that is running. */
export function useFollowSkill(skill: string | undefined): void {
  useEffect(() => {
    const node = useAnalysis.getState().graph.nodes.find(({ kind, name }) => kind === "skill" && name === skill);
    if (node && !within(useView.getState().selected, node.path)) select(node.path);
  }, [skill]);
}
