import { useEffect, useState } from "react";
import { ask, messageOf } from "../api/client";
import { compact, parse, type JsonObject } from "../json/value";
import { useAnalysis } from "./analysis";
import { useText } from "./store";

export interface Answer<T> {
  data?: T;
  error?: string;
}

/**
 * Keeps asking the server about the document as it changes. An answer about an earlier
 * text is never returned: until the new one comes there is neither data nor error.
 */
export function useAnswer<T>(name: string, members: object = {}): Answer<T> {
  const text = useText();
  const settled = useAnalysis((analysis) => analysis.text === text);
  const failure = useAnalysis((analysis) => analysis.failure);
  const question = compact(members);
  const [last, setLast] = useState<Answer<T> & { text: string; question: string }>();
  useEffect(() => {
    if (!settled) return;
    const abort = new AbortController();
    ask<T>(name, { ...(parse(question) as JsonObject), text }, abort.signal).then(
      (data) => setLast({ text, question, data }),
      (error: unknown) => abort.signal.aborted || setLast({ text, question, error: messageOf(error) }),
    );
    return () => abort.abort();
  }, [name, question, text, settled]);
  return last?.text === text && last.question === question ? last : { error: failure };
}
