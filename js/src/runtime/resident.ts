let count = 0;

/**
 * A model or result that lives here as bytes, so that ending a worker loses nothing. Passed to a call, it stands for
 * an instance of the engine's class, which each worker builds from `parts` once.
 */
export class Resident<Instance> {
  readonly id = ++count;
  /** Never set: it ties the type parameter to the class. */
  declare readonly instance?: Instance;

  constructor(
    readonly className: string,
    readonly parts: unknown[],
  ) {}
}
