import { ref, Token } from 'cdktf';
import type { Report } from '../../files/report';
import type { Tree } from '../../files/tree';
import { isMap, isToken, type Variable } from '../fields';

/** Replaces `${NAME}` for the listed names only. It works on parsed text, so a value cannot break the YAML. */
export class Substitution {
  readonly variables: string[] = [];
  private readonly values = new Map<string, string>();
  private readonly used = new Set<string>();

  constructor(values: Readonly<Record<string, string | Variable>> = {}) {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value !== 'string') this.variables.push(value.variable);
      this.values.set(name, typeof value === 'string' ? value : Token.asString(ref(`var.${value.variable}`)));
    }
  }

  inTree(tree: Tree): Tree {
    if (this.values.size === 0) return tree;
    if (tree.kind === 'list') return { ...tree, items: tree.items.map((item) => this.inTree(item)) };
    if (tree.kind === 'map') {
      const entries = [...tree.entries].map(([key, value]) => [this.inText(key), this.inTree(value)] as const);
      return { ...tree, entries: new Map(entries) };
    }
    const text = this.inText(tree.text);
    // `replicas: ${COUNT}` should give a number, but "no" or an id with leading zeros must stay text.
    return text === tree.text ? tree : { ...tree, text, plain: tree.plain && /^(0|-?[1-9]\d*|true|false)$/.test(text) };
  }

  /** Returns a copy, so the caller's objects are never changed. */
  inValue(value: unknown): unknown {
    if (typeof value === 'string') return this.inText(value);
    if (Array.isArray(value) && !isToken(value)) return value.map((item) => this.inValue(item));
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [this.inText(key), this.inValue(inner)]));
  }

  warnOfUnused(report: Report): void {
    for (const name of this.values.keys()) {
      if (!this.used.has(name)) report.at(name).warn(`No object has \${${name}}.`, 'Check the spelling, or remove it.');
    }
  }

  private inText(text: string): string {
    return text.replace(/\$\{(\w+)\}/g, (placeholder, name: string) => {
      this.used.add(name);
      return this.values.get(name) ?? placeholder;
    });
  }
}
