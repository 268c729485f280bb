// Which game each of the files belongs to.

import type { Catalogue, CatalogueEntry } from "./protocol";

/** The entry called `name`, then its base, and so on down to a rule set. */
export function lineage({ own, bundled }: Catalogue, name: string): CatalogueEntry[] {
  const line: CatalogueEntry[] = [];
  let entry = [...own, ...bundled].find((it) => it.name === name);
  while (entry) {
    line.push(entry);
    const { base } = entry;
    const beside = own.includes(entry) ? own : [];
    const fits = (it: CatalogueEntry): boolean =>
      !line.includes(it) && base !== null && [base, `${base}.rules`].includes(it.name);
    entry = [...beside, ...bundled].find(fits);
  }
  return line;
}

/** Whether `variant` is of the scenario's game, and is not already a part of it. */
export function suits(catalogue: Catalogue, variant: string, scenario: string): boolean {
  const [above, below] = [lineage(catalogue, variant), lineage(catalogue, scenario)];
  return above.at(-1) === below.at(-1) && !below.some((it) => it.name === variant);
}
