/** The same function, which works out its answer to each argument only once. */
export function remembering<Key, Value>(answerTo: (key: Key) => Value): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, answerTo(key));
    return answers.get(key) as Value;
  };
}
