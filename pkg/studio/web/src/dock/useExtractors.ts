import { useAnalysis } from "../document/analysis";
import type { Json } from "../json/value";
import { sampleResult } from "./samples";

/** The extractors of the spec or of a skill, each with a result to type over. */
export function useExtractors(skill: string | undefined): { name: string; sample: Json }[] {
  const extractors = useAnalysis((analysis) => analysis.extractors) ?? [];
  return extractors.flatMap((extractor) => (extractor.skill === skill ? [{ name: extractor.name, sample: sampleResult(extractor.schema) }] : []));
}
