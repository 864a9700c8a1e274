// The document that html.cpp puts into the page.

type Status = "pass" | "skipped" | "fail" | "error";
type Remark = [label: string, text: string];

interface Difference {
  entity?: string;
  entity_text?: string;
  component?: string;
  field?: string;
  a: string;
  b: string;
  a_bits?: string;
  b_bits?: string;
  kind?: string;
  a_name?: string;
  b_name?: string;
  offset?: number;
  ulps?: string;
  before?: string;
}

/** Without the last two, the entity is at the same place in both runs. */
type Point = [
  entity: string,
  differs: number,
  ax: number | null,
  ay: number | null,
  bx?: number | null,
  by?: number | null,
];

interface Frame {
  tick: number;
  entities: number;
  points: Point[];
}

/** What differs at one tick. */
interface Table {
  entities?: number;
  fields?: { component?: string; field?: string; entities: number }[];
  differences?: Difference[];
}

interface SpreadSample extends Table {
  tick: number;
  components: [name: string, entities: number][];
}

interface Divergence extends Table {
  tick: number;
  system?: string;
  hook?: string;
  entity?: string;
  values_tick?: number;
  components?: string[];
  spread?: SpreadSample[];
  position_fields?: string;
  frames?: Frame[];
}

interface Phase {
  name: string;
  kind: "system" | "group" | "hook" | "playback";
  group: number;
  reads?: string[];
  writes?: string[];
  after?: number[];
  per_frame?: boolean;
  presentation?: boolean;
  rate?: string;
}

interface SystemCost {
  name: string;
  p50_ns: number;
  p99_ns: number;
  max_ns: number;
}

interface View {
  scenario: string;
  status: Status;
  code: string;
  headline: string;
  evidence: string[];
  remarks: Remark[];
  name_a: string;
  name_b: string;
  system_pair: string[];
  divergence?: Divergence;
  phases: Phase[];
  costs: SystemCost[];
}

type GridCell = [check: string, state: Status | "waived" | "explained", detail: string];

interface GridRow {
  name: string;
  status: Status;
  seeds: string;
  cells: GridCell[];
}

interface PageData {
  head: {
    command: string;
    version: string;
    status: Status;
    headline: string;
    views_left_out: number;
    rows_left_out: number;
    remarks?: Remark[];
    cost_table?: string[][];
  };
  rows: GridRow[];
  views: View[];
}
