import { create } from "zustand";
import { messageOf } from "../api/client";

export interface Notice {
  text: string;
  isError?: boolean;
  details?: string[];
  action?: { label: string; run: () => Promise<unknown> };
}

export const useNotice = create<{ notice?: Notice }>(() => ({}));

export const announce = (text: string, details?: string[], action?: Notice["action"]): void =>
  useNotice.setState({ notice: { text, details, action } });

export const complain = (error: unknown): void => useNotice.setState({ notice: { text: messageOf(error), isError: true } });

export const dismiss = (): void => useNotice.setState({ notice: undefined });
