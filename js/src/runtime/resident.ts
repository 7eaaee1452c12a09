import type * as engine from "../../generated/engine.js";

type Engine = typeof engine;

/** The engine's classes that JavaScript can construct. */
type ClassName = { [Name in keyof Engine]: Engine[Name] extends new (...parts: never) => object ? Name : never }[keyof Engine];

let count = 0;

/**
 * A model or result that lives here as bytes, so that ending a worker loses nothing. Passed to `call`, it stands for
 * an instance of the engine's class, which each worker builds from `parts` once.
 */
export class Resident<Instance> {
  readonly id = ++count;
  /** Never set: it ties the type parameter to the class. */
  declare readonly instance?: Instance;

  private constructor(
    readonly className: string,
    readonly parts: unknown[],
  ) {}

  static of<Name extends ClassName>(className: Name, ...parts: ConstructorParameters<Engine[Name]>) {
    return new Resident<InstanceType<Engine[Name]>>(className, parts);
  }
}
