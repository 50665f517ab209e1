import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, scratchFolder } from "../scratch";
import { millis, percentile, printTable, ratio, timeProcess } from "./measure";
import { emptyProject, seedTime, words } from "./seed";

const SIZES = [10_000, 100_000];

/** In every format: groups of a parent and four children, of which each comes after the one before. */
interface Item {
  id: number;
  title: string;
  text: string;
  group: number;
  place: number;
  done: boolean;
  at: string;
}

const json = (records: object[]): string => JSON.stringify(records);
const box = ({ done }: Item): string => (done ? "[x]" : "[ ]");
const numbered = ({ group, place }: Item): string => (place ? `${group}.${place}` : `${group}.`);
const page = (id: number): string => `https://example.com/o/r/issues/${id}`;

const FORMATS: Record<string, (items: Item[]) => string | Record<string, string>> = {
  beads: (items) =>
    items
      .map(({ id, title, text, place, done, at }) => {
        const links = [
          place > 0 && { type: "parent-child", depends_on_id: `b-${id - place}` },
          place > 1 && { type: "blocks", depends_on_id: `b-${id - 1}` },
        ];
        return JSON.stringify({
          id: `b-${id}`,
          title,
          description: text,
          status: done ? "closed" : "open",
          issue_type: "task",
          created_at: at,
          updated_at: at,
          dependencies: links.filter(Boolean),
        });
      })
      .join("\n"),
  github: (items) =>
    json(
      items.map(({ id, title, text, place, done, at }) => ({
        number: id,
        title,
        body: text,
        state: done ? "closed" : "open",
        html_url: page(id),
        comments: 0,
        labels: [{ name: "bug" }],
        created_at: at,
        updated_at: at,
        parent_issue_url: place ? page(id - place) : null,
      })),
    ),
  taskwarrior: (items) =>
    json(
      items.map(({ id, title, text, place, done, at }) => ({
        uuid: `u${id}`,
        description: title,
        status: done ? "completed" : "pending",
        entry: at,
        annotations: [{ entry: at, description: text }],
        depends: place > 1 ? [`u${id - 1}`] : [],
      })),
    ),
  taskmaster(items): string {
    const task = ({ title, text, group, place, done }: Item): object => ({
      id: place || group,
      title,
      description: text,
      status: done ? "done" : "pending",
      dependencies: place > 1 ? [place - 1] : [],
    });
    const groups = Map.groupBy(items, ({ group }) => group).values();
    return JSON.stringify({
      master: {
        tasks: Array.from(groups, (group) => ({
          ...task(group[0] as Item),
          subtasks: group.slice(1).map(task),
        })),
      },
    });
  },
  backlog: (items) =>
    Object.fromEntries(
      items.map(({ id, title, text, place, done, at }) => [
        `task-${id}.md`,
        `---\nid: task-${id}\ntitle: ${title}\nstatus: ${done ? "Done" : "To Do"}\ncreated_date: '${at}'\ndependencies: [${place > 1 ? `task-${id - 1}` : ""}]\n${place ? `parent_task_id: task-${id - place}\n` : ""}---\n\n## Description\n\n${text}\n`,
      ]),
    ),
  "a plan of boxes": (items) =>
    items
      .map(
        (item) =>
          `- ${box(item)} ${numbered(item)} ${item.title}${item.place > 1 ? ` (after ${item.group}.${item.place - 1})` : ""}\n  - ${item.text}\n`,
      )
      .join(""),
  "a plan of headings": (items) =>
    items
      .map((item) => `### Task ${numbered(item)}: ${item.title}\n\n${item.text}\n\n- ${box(item)} a step\n\n`)
      .join(""),
};

export async function benchFormats(): Promise<void> {
  const columns = SIZES.map((size) => {
    const items = Array.from(
      { length: size },
      (_, index): Item => ({
        id: index + 1,
        title: words(6),
        text: words(40),
        group: Math.floor(index / 5) + 1,
        place: index % 5,
        done: index < size / 2,
        at: seedTime(index),
      }),
    );
    return Object.fromEntries(
      Object.entries(FORMATS).flatMap(([format, write]) => {
        const path = save(write(items));
        const args = format.startsWith("a plan")
          ? ["add", "--file", path]
          : ["import", "--from", format, "--file", path, "--apply"];
        const time = (binary: string): number =>
          percentile(
            [1, 2, 3].map(() => timeProcess([binary, ...args], emptyProject())),
            50,
          );
        const baseline = format === "beads" && process.env.BASELINE;
        return [
          ...(baseline ? [["beads, in the baseline", time(baseline)] as const] : []),
          [format, time(BINARY)] as const,
        ];
      }),
    );
  });
  const [small = {}, large = {}] = columns;
  const [reference = 0] = Object.values(small);
  const rows = Object.entries(small).map(([format, ms]) => [
    format,
    millis(ms),
    ratio(ms, reference),
    millis(large[format] ?? 0),
    ratio(large[format] ?? 0, ms),
  ]);
  printTable("Bringing tasks in", ["Format", "10,000", "Against the first row", "100,000", "Growth"], rows);
}

function save(content: string | Record<string, string>): string {
  const path = join(scratchFolder(), "tasks");
  if (typeof content === "string") writeFileSync(path, content);
  else {
    mkdirSync(path);
    for (const [name, text] of Object.entries(content)) writeFileSync(join(path, name), text);
  }
  return path;
}
