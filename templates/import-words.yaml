# The words that the importer knows in other people's tables. Letter case, spacing and punctuation do not count.
# Nor do plurals. Each value is a list, with commas between its entries, in which the surer comes first.

# Headers that say what a column is, from the surest group to the least.
sure:
  number: ReqIF.ForeignID, id, identifier, issue key
  type: item type, object type, work item type, artifact type
  title: ReqIF.Name, name, summary, failure mode, use error, titel, titre, title 1, title 2, title 3, title 4, title 5, title 6
  description: ReqIF.Text, beschreibung
  archived: ReqIF.ForeignDeleted, deleted, is deleted, obsolete, withdrawn, deprecated
  suspect: suspect
usual:
  number: item id, item number, unique id, uid, object identifier, absolute number, key, ref, reference, tag, code
  type: issue type, tracker
  archived: active, is active
  title: short description, heading, object heading, header, LONG-NAME
  description: object text, primary text, statement, text, ReqIF.Description, desc, details, content, objective, purpose
last:
  number: no, nr, num, row, line, item, item no, s no, sr no, sl no
# Headers under which "no" means that the row is deleted.
inUse: active, is active

# The last word of a header such as "Risk name".
endings:
  number: id, ids, identifier, key, reference, ref, no, nr, number, code, tag
  title: title, name, summary
  description: description, text, statement, wording, objective

# Words that add nothing to a header.
fillers: potential, possible, likely, foreseeable, reasonably, detailed, full, long, custom, field, the, associated

linkTables:
  from: from, from id, source id, source, child, child id
  linkType: link type, relation, relation type, relationship, link, role, type
  to: to, to id, target id, target, parent, parent id
  suspect: suspect

# Links whose type follows from the two items, and links that count for nothing.
links:
  link: parent, has parent, parent key, parent link, epic link, traces to, traced to, trace, traceability, upstream,
    upstream references, upstream relationships, links, covers, coverage, child of, is child of
  # These do not say which way they go, which matters between two items of one type.
  either: linked to, linked from, linked items, references, refs
  incoming:link: children, child, is parent of, parent of, traced from, downstream, downstream references,
    downstream relationships
  general: related, relates, related to, related items, see also, linked work items, associations

# Other names for an item type or a field, under the name or the label that a template gives it.
types:
  user need: need, user requirement, stakeholder requirement, urs, user story, requirement, req, anforderung, exigence
  design input: requirement, req, system requirement, software requirement, hardware requirement, product requirement,
    specification, spec, srs, sys, prd, anforderung, exigence
  risk: hazard, hazardous situation, failure mode, failure, use error, threat, fmea, dfmea, pfmea, ufmea, hazard analysis
  risk control: control, control measure, risk control measure, mitigation, rcm
  verification test: test, test case, tc, test script, scenario, test scenario, verification
  validation test: test, test case, tc, test script, scenario, test scenario, validation
fields:
  sequence of events: cause, cause of failure, failure cause, root cause, cause mechanism
  harm: end effect, effect, effect of failure, failure effect, consequence
  steps: step, test step, step action, steps step, action, procedure, test procedure, test script step by step step
  protocol: step, test step, step action, steps step, action, procedure, test procedure, test script step by step step
  acceptance criteria:
    expected result, expected, step expected, steps expected result, expected outcome, pass criteria, pass fail
    criteria, fit criterion, test script step by step expected result
  method: verification method, test method
# Names of a field that hold whatever stands before them, as in "Local effect".
heads: effect, cause, consequence

# A header names a scale if it has one of that scale's words, and otherwise only words from this section.
scales:
  severity: severity, sev, s, impact, consequence
  probability: probability, prob, likelihood, occurrence, occurence, occ, occur, frequency, freq, o, p, l, poh
  after: residual, final, mitigated, revised, rev, new, resulting, results, after, post, res
  other:
    initial, inherent, unmitigated, overall, original, current, before, pre, of, harm, failure, effect, cause, fe, fc,
    risk, control, mitigation, action, rating, ranking, rank, score, level, index, value, class, category, estimate
  # After a column with one of these words, a scale that comes again is the residual one.
  controls: control, mitigation, action, measure

# Values.
yes: yes, true, y, x, 1
no: no, false, n, 0
headingHeaders: object heading
outlineHeaders: outline number, outline, object number, section number
statusHeaders: status, state
deleted: deleted, removed, obsolete, withdrawn, deprecated, retired
headingTypes: heading, headline, folder, set, component, chapter, section
remarkTypes: information, info, text, note, comment, precondition, test set, test plan, test execution, test suite

# A sheet whose whole name is made of these words, with at least one of the first kind, holds no items.
frontMatter:
  names: cover, changes, changelog, history, revision, approval, instruction, legend, glossary, reference, definition,
    abbreviation, acronym, contents, scale, rating, ranking, matrix, severity, probability, occurrence, detection,
    lookup, readme
  other:
    doc, document, version, rev, change, sheet, page, table, log, record, list, summary, note, letter, signature, of,
    and, terms, criteria, risk

# The same, for the first cell of a row of totals.
totals:
  names: total, subtotal, sum, average, mean, count
  other: grand, sub, number, of, all, rpn, risk, hazard, requirement, test, case, item, row, failure, mode
