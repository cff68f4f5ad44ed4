// The baseline for candidate ranking: textbook BM25 over the same words, stop list and stems as Tracegate's.
import { isStopWord, stemOf, wordsOf } from '../src/search/words.ts';

const [K1, B] = [1.2, 0.75];

const termsOf = ({ title = '', description = '' }) =>
  wordsOf(`${title}\n${description}`)
    .filter((word) => !isStopWord(word))
    .map(stemOf);

/** For a query item, the numbers of `items`, best first. */
export function bm25(items) {
  const documents = items.map((item) => ({ number: item.number, terms: termsOf(item) }));
  const meanLength = documents.reduce((sum, { terms }) => sum + terms.length, 0) / documents.length;

  function weights(term) {
    const counts = documents.map(({ terms }) => terms.filter((each) => each === term).length);
    const holders = counts.filter(Boolean).length;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    const damping = (at) => K1 * (1 - B + (B * documents[at].terms.length) / meanLength);
    return counts.map((count, at) => (rarity * count * (K1 + 1)) / (count + damping(at)));
  }

  return (query) => {
    const byTerm = termsOf(query).map(weights);
    return documents
      .map(({ number }, at) => ({ number, score: byTerm.reduce((sum, each) => sum + each[at], 0) }))
      .sort((a, b) => b.score - a.score)
      .map(({ number }) => number);
  };
}
