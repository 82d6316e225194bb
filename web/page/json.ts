// The parts of the library's JSON that the page shows. `whyoom schema` describes them.

export interface Report {
  files: string[];
  incidents: Incident[];
  hint: string | null;
  notes: string[];
}

export interface Place {
  file: string | null;
  line: number | null;
  quote?: string | null;
}

export interface Incident extends Place {
  status: "fatal" | "recovered" | "suspected";
  resource: string;
  message: string;
  headline: string;
  whereabouts: string[];
  picture: Picture | null;
  remarks: string[];
  causes: Cause[];
  budget: Budget | null;
  plan: Plan | null;
  fixes: Fix[];
  ruled_out: { name: string; why: string }[];
  next_check: string | null;
  questions: { key: string }[];
}

export interface Estimate {
  fits: boolean | null;
  headline: string;
  remark: string | null;
  picture: Picture | null;
  budget: Budget | null;
  plan: Plan | null;
}

export interface Cause {
  title: string;
  confidence: "certain" | "likely" | "possible";
  confidence_name: string;
  evidence: (Place & { text: string })[];
}

export interface Picture {
  parts: { id: string; name: string; bytes: number; size: string; sum: string | null }[];
  label: string | null;
  room: number;
  room_label: string;
  caption: string | null;
}

export interface Budget {
  capacity: number;
  inputs: { key: string; value: number }[];
}

export interface Plan {
  fits: boolean;
  verdict: string;
  outlook: string | null;
  fixes: string[];
  steps: Fix[];
  edits: Edit[];
  command: string | null;
}

export interface Edit {
  goes_in: string | null;
  code: string | null;
}

export interface Fix extends Edit {
  id: string;
  action: string;
  worth: string;
  command: string | null;
}

export interface Question {
  key: string;
  text: string;
  choices: string[];
  suggestions: string[];
}

export type Line = [number: number, text: string];
