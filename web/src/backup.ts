// All of a user's work as one file, which every later release must be able to open.

import { download } from "./dom";
import { type Tracings, readTracings } from "./mapping/tracing";
import { HOME, copies, hasUnsaved, keep, keepLarge, stored, storedLarge } from "./storage";
import { type Work, firstWork, readWork } from "./work";
import type { Workbench } from "./workbench";

const VERSION = 1;

/** The user's own work or one copy of a link, with its battle's save and the pictures that its maps are traced over. */
interface Kept {
  work: Work;
  battle: string | null;
  tracings: Tracings;
}

/** What is on the page comes first. */
export async function downloadEverything(workbench: Workbench): Promise<void> {
  const kept = async (id: string | null, work: unknown): Promise<unknown> => ({
    work,
    battle: id && stored("battle", id),
    tracings: (id && (await storedLarge("tracings", id))) ?? {},
  });
  const others = [HOME, ...copies()]
    .filter((id) => id !== workbench.id)
    .flatMap((id) => {
      const text = stored("work", id);
      return text === null ? [] : [kept(id, JSON.parse(text))];
    });
  const all = await Promise.all([kept(workbench.id, workbench.work), ...others]);
  const day = new Date().toISOString().slice(0, 10);
  download(`My work ${day}.enfilade`, JSON.stringify({ enfilade_work: VERSION, all }));
}

function read(name: string, json: string): Kept[] {
  try {
    const given = JSON.parse(json) as { enfilade_work: number; all: Record<string, unknown>[] };
    if (given.enfilade_work > VERSION) throw new Error("it was made by a newer workbench");
    return given.all.map(({ work, battle, tracings }) => ({
      work: readWork(JSON.stringify(work)),
      battle: typeof battle === "string" ? battle : null,
      tracings: readTracings(tracings),
    }));
  } catch (cause) {
    const reason =
      cause instanceof Error && cause.name === "Error" ? cause.message : "it is damaged";
    throw new Error(`I cannot open ${name}: ${reason}. Nothing has been changed.`, { cause });
  }
}

/** Stores what a file holds, over nothing that the user has made, and gives the id of the work that was on its page. */
export async function restore(name: string, json: string): Promise<string> {
  const filesOf = ({ rules, sheets }: Work): string => JSON.stringify([rules, sheets]);
  const home = stored("work", HOME);
  const isHomeFree =
    stored("battle", HOME) === null &&
    (home === null || filesOf(readWork(home)) === filesOf(firstWork()));
  const all = read(name, json);
  const start = Math.max(Date.now(), ...copies().map((id) => Number(id) + 1));
  const idOf = (at: number): string => (at === 0 && isHomeFree ? HOME : String(start + at));
  for (const [at, { work, battle, tracings }] of all.entries()) {
    keep("work", idOf(at), JSON.stringify(work));
    if (battle !== null && !hasUnsaved()) keep("battle", idOf(at), battle);
    if (hasUnsaved()) throw new Error(`There is no room here for all of ${name}. Keep that file.`);
    await keepLarge("tracings", idOf(at), tracings);
  }
  return idOf(0);
}
