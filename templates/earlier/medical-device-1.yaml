# Design controls and risk management for a medical device. docs/templates.md explains the format.

itemTypes:
  - slug: user-need
    name: User need
    prefix: UN
    fixes: { suspect: assess-need-change }
    fields:
      - { key: userGroup, label: User group, hint: Who has the need }
      - { key: useEnvironment, label: Use environment, hint: Where and when it arises }
      - {
          key: source,
          label: Source,
          hint: "The study, complaint or stakeholder it came from; leave it out rather than guess",
          makesSuspect: false,
        }
  - slug: design-input
    name: Design input
    prefix: DI
    checkWording: true
    fixes: { suspect: assess-change-impact, placeholder: improve-requirement, wording: improve-requirement }
    fields:
      - {
          key: category,
          label: Category,
          choices: [functional, performance, safety, usability, interface, regulatory],
          makesSuspect: false,
        }
      - { key: acceptanceCriteria, label: Acceptance criteria, hint: The observable result that shows it is met }
      - {
          key: source,
          label: Source,
          hint: "Only for an origin outside the trace, such as a standard that the project lists",
          makesSuspect: false,
        }
  - slug: design-output
    name: Design output
    prefix: DO
    fields:
      - { key: kind, label: Kind, choices: [specification, drawing, software, labelling] }
      - {
          key: reference,
          label: Reference,
          hint: "The controlled document or part number; leave it out unless the data gives it",
        }
  - slug: risk
    name: Risk
    prefix: RI
    fixes: { placeholder: complete-risk-analysis }
    fields:
      - { key: hazard, label: Hazard, hint: The potential source of harm }
      - { key: sequenceOfEvents, label: Sequence of events, hint: From the initiating cause to the exposure }
      - {
          key: hazardousSituation,
          label: Hazardous situation,
          hint: The circumstance in which someone is exposed to the hazard,
        }
      - { key: harm, label: Harm, hint: The injury or damage to health }
      - { key: severity, label: Severity, scale: severity }
      - { key: probability, label: Probability, scale: probability, hint: "Of the harm, before risk controls" }
      - { key: residualSeverity, label: Residual severity, scale: severity, makesSuspect: false }
      - {
          key: residualProbability,
          label: Residual probability,
          scale: probability,
          hint: With the controls in place,
          makesSuspect: false,
        }
      - {
          key: benefitRisk,
          label: Benefit-risk rationale,
          hint: Only where the residual risk is not acceptable,
          makesSuspect: false,
        }
  - slug: risk-control
    name: Risk control
    prefix: RC
    fields:
      - { key: tier, label: Tier, choices: [inherent-safety, protective-measure, information-for-safety] }
      - {
          key: newRisks,
          label: New risks,
          hint: "Risks that the control itself introduces, or why there are none",
          makesSuspect: false,
        }
  - slug: verification-test
    name: Verification test
    prefix: VE
    fields:
      - { key: method, label: Method, choices: [test, inspection, analysis, demonstration] }
      - { key: steps, label: Steps, hint: "Numbered, one to a line" }
      - { key: acceptanceCriteria, label: Acceptance criteria, hint: What passes }
      - { key: sampleSize, label: Sample size, hint: "From the project's sampling rules, or TBD" }
  - slug: validation-test
    name: Validation test
    prefix: VA
    fields:
      - { key: participants, label: Participants, hint: Which intended users and how many }
      - { key: useConditions, label: Use conditions, hint: Actual or simulated }
      - { key: protocol, label: Protocol, hint: "The scenario and tasks, numbered" }
      - { key: acceptanceCriteria, label: Acceptance criteria, hint: The outcome that shows the need is met }

linkTypes:
  - { slug: derives-from, inverse: is refined by, from: [design-input], to: [user-need, design-input], acyclic: true }
  - { slug: satisfies, inverse: is satisfied by, from: [design-output], to: [design-input] }
  - {
      slug: arises-from,
      inverse: gives rise to,
      from: [risk],
      to: [user-need, design-input, design-output, risk-control],
    }
  - { slug: mitigates, inverse: is mitigated by, from: [risk-control], to: [risk] }
  - { slug: implements, inverse: is implemented by, from: [design-input], to: [risk-control] }
  - {
      slug: verifies,
      inverse: has planned test,
      from: [verification-test],
      to: [design-input, design-output, risk-control],
    }
  - {
      slug: verifies-effectiveness,
      inverse: has planned effectiveness test,
      from: [verification-test, validation-test],
      to: [risk-control],
    }
  - { slug: validates, inverse: has planned validation, from: [validation-test], to: [user-need] }
  - { slug: relates-to, inverse: is related to, general: true }

risk:
  type: risk
  initial: { severity: severity, probability: probability }
  residual: { severity: residualSeverity, probability: residualProbability }
  severity:
    - { value: negligible, meaning: inconvenience or passing discomfort }
    - { value: minor, meaning: temporary injury that needs no medical intervention }
    - { value: serious, meaning: injury that needs medical intervention }
    - { value: critical, meaning: permanent impairment or life-threatening injury }
    - { value: catastrophic, meaning: death }
  probability:
    - { value: improbable, meaning: not expected in the life of all devices in the field }
    - { value: remote, meaning: may happen in the life of all devices in the field }
    - { value: occasional, meaning: may happen in the life of one device }
    - { value: probable, meaning: expected several times in the life of one device }
    - { value: frequent, meaning: expected in routine use }
  acceptable:
    negligible: [improbable, remote, occasional, probable]
    minor: [improbable, remote, occasional]
    serious: [improbable, remote]
    critical: [improbable]
    catastrophic: [improbable]

traceMatrix: [user-need, design-input, design-output, verification-test, validation-test]

rules:
  - id: need-has-input
    name: Each need has a design input
    type: user-need
    require: { incoming: derives-from }
    message: No design input derives from this need.
    action: derive-design-input
  - id: need-has-validation
    name: Each need has a planned validation
    type: user-need
    require: { incoming: validates }
    message: No validation is planned for this need.
    action: generate-validation-tests
  - id: input-has-origin
    name: Each input has a parent, a control or a source
    type: design-input
    require: { any: [{ outgoing: derives-from }, { outgoing: implements }, { filled: [source] }] }
    message: This input has no parent, implements no control and names no source.
    action: trace-to-needs
  - id: input-has-output
    name: Each lowest-level input has an output
    type: design-input
    when: { not: { incoming: derives-from } }
    require: { incoming: satisfies }
    message: No design output satisfies this input.
    action: draft-design-outputs
  - id: input-has-verification
    name: Each lowest-level input has a planned verification
    type: design-input
    when: { not: { incoming: derives-from } }
    require: { incoming: verifies }
    message: No verification is planned for this input.
    action: verify-design-input
  - id: output-has-input
    name: Each output satisfies an input
    type: design-output
    require: { outgoing: satisfies }
    message: This output satisfies no design input.
  - id: risk-has-harm-chain
    name: Each risk has its harm chain
    type: risk
    require: { filled: [hazard, sequenceOfEvents, hazardousSituation, harm] }
    message: The harm chain is incomplete.
    action: complete-risk-analysis
  - id: risk-has-estimate
    name: Each risk has an estimate
    type: risk
    require: { filled: [severity, probability] }
    message: This risk has no complete estimate.
    action: complete-risk-analysis
  - id: risk-has-control
    name: Each unacceptable risk has a control
    type: risk
    when: { unacceptable: initial }
    require: { incoming: mitigates }
    message: This risk is not acceptable and has no control.
    action: draft-risk-controls
  - id: risk-has-residual-estimate
    name: Each unacceptable risk has a residual estimate
    type: risk
    when: { unacceptable: initial }
    require: { filled: [residualSeverity, residualProbability] }
    message: This risk is not acceptable and has no complete residual estimate.
    action: draft-risk-controls
  - id: risk-has-benefit-risk
    name: Each unacceptable residual risk has a benefit-risk rationale
    type: risk
    when: { unacceptable: residual }
    require: { filled: [benefitRisk] }
    message: The residual risk is not acceptable and has no benefit-risk rationale.
    action: complete-risk-analysis
  - id: control-has-risk
    name: Each control mitigates a risk
    type: risk-control
    require: { outgoing: mitigates }
    message: This control mitigates no risk.
  - id: control-has-input
    name: Each control has an implementing input
    type: risk-control
    require: { incoming: implements }
    message: No design input implements this control.
  - id: control-has-verification
    name: Each control has a planned verification of implementation
    type: risk-control
    require: { incoming: verifies }
    message: No verification of this control's implementation is planned.
    action: verify-risk-control
  - id: control-has-effectiveness-test
    name: Each control has a planned verification of effectiveness
    type: risk-control
    require: { incoming: verifies-effectiveness }
    message: No verification of this control's effectiveness is planned.
    action: verify-risk-control
  - id: verification-has-subject
    name: Each verification test is linked to what it verifies
    type: verification-test
    require: { any: [{ outgoing: verifies }, { outgoing: verifies-effectiveness }] }
    message: This test is linked to nothing that it would verify.
  - id: validation-has-subject
    name: Each validation test is linked to what it validates
    type: validation-test
    require: { any: [{ outgoing: validates }, { outgoing: verifies-effectiveness }] }
    message: This test is linked to nothing that it would validate.

actions:
  - slug: derive-design-input
    name: Derive design inputs
    description: Turns a user need into verifiable design inputs, and links the existing inputs that already serve it.
    category: Requirements
    sourceItemType: user-need
    context:
      follow: [[{ link: derives-from, direction: down, depth: 2 }]]
      candidates: [design-input]
    proposes: { items: [design-input], links: [derives-from] }
    instructions: |
      Work out what the product must do for the subject need to be met, and propose the design inputs that are still missing.

      Start by breaking the need into its parts: the outcome the user wants, for whom, under what conditions, and what must happen when things go wrong. Set aside each part that an input already linked to the need covers. Next read the candidates: where one of them really delivers a part, link it to the need instead of writing it again. Draft inputs only for what is left.

      A good input
      - is one sentence with one "shall", naming the product or one of its parts as the actor;
      - says what is achieved and under which conditions, and leaves the how to the designers;
      - can be failed: a tester who has never met you could tell whether it is met, and `acceptanceCriteria` says by what observation;
      - is needed: without it, the user would notice that the need is not met.

      Avoid restating the need with "shall" in it, words such as "easy", "fast" or "adequate", and requirements on the user rather than the product. Don't add general good practice (cleaning, labelling, EMC) unless this need calls for it. A limit that the data does not give is TBD, even if you know the usual value.

      Link each new input to the need with `derives-from`. If the inputs already linked cover the need, propose nothing and say which covers what.

  - slug: link-existing-inputs
    name: Link existing inputs
    description: Finds the existing design inputs that serve a user need and proposes the missing links. Drafts nothing new.
    category: Traceability
    sourceItemType: user-need
    context:
      candidates: [design-input]
    proposes: { links: [derives-from] }
    instructions: |
      Find the existing design inputs that serve the subject need, and link each to it with `derives-from`.

      Put one question to each candidate: if this input were deleted, would the need be less well met? Link it only if the answer is yes and you can say which part of the need it delivers. Put that in the rationale. Shared vocabulary is not enough: an input about logging alarms does not serve a need to hear them. Equally, an input can serve the need in quite different words, so read to the end of the list; its order is only a guess from the wording.

      An input may serve several needs, so an existing parent does not rule it out. Don't link an input whose parent input is, or is about to be, linked to the need: the trace already runs through the parent.

      A wrong link does more damage than a missing one, because it makes a gap look closed. Name doubtful candidates in the summary instead of linking them, and name any part of the need that no input covers. If no candidate serves the need, propose nothing.

  - slug: generate-validation-tests
    name: Generate validation tests
    description: Plans studies with intended users that would show a user need is met.
    category: Verification and validation
    sourceItemType: user-need
    context:
      follow: [[{ link: derives-from, direction: down }, { link: arises-from, direction: down }]]
      candidates: [validation-test]
    proposes: { items: [validation-test], links: [validates], maxItems: 4 }
    instructions: |
      Plan how the team will show that the finished product meets the subject need for its intended users. This is validation: it asks whether the right product was built. A bench measurement against a specification is verification, and does not belong here.

      A good validation test
      - uses production-equivalent product with its real labelling, and representative intended users who were not involved in the design; where the need has several user groups, it covers each;
      - sets the scene in `useConditions`, with whatever makes real use hard: noise, darkness, gloves, interruptions, time since training;
      - gives participants goals in `protocol`, not button presses, and has observers record use errors, close calls and difficulties, and ask about their causes afterwards;
      - has `acceptanceCriteria` about the outcome that the need describes, not about whether people liked the product.

      Include the tasks in which a use error could lead to one of the risks shown. The number of participants and any pass rate come from a rule in the project data or are TBD; don't copy another study's. Write a plan, never a result.

      One or two scenarios usually suffice. If an existing validation test already exercises this need as written, link it with `validates` instead. If the tests already linked cover the need, propose nothing.

  - slug: assess-need-change
    name: Assess a changed need
    description: After a user need has changed, proposes edits to the items whose links to it are suspect.
    category: Change control
    sourceItemType: user-need
    context:
      include: [suspect-links]
    proposes: { updates: suspect-dependents, removeLinks: [derives-from, validates, arises-from] }
    instructions: |
      The subject need has changed since some items were linked to it. "How the subject changed" shows the old and the new text and names those items. Decide for each whether it is still right.

      First say to yourself what changed in meaning: a new user group, a harsher environment, a different outcome, or only the wording. Then take the suspect items one at a time:
      - Still right: propose nothing for it, and say in the summary why it holds. The reviewer needs that sentence to clear the link.
      - Now wrong or incomplete: propose the smallest edit that makes it right. Keep every other word and value, so that the difference is easy to review. Check its fields too: acceptance criteria, participants and use conditions go stale as easily as the statement.
      - No longer serves the need at all: remove the link, and say what that leaves without a parent.

      Don't tidy wording that the change did not touch. Where the change calls for a new limit that the need does not state, write TBD. If it calls for a new input or test, say so in the summary; another action drafts those. If no link is suspect, propose nothing.

  - slug: trace-to-needs
    name: Trace to user needs
    description: Links a design input to the user needs it serves, drafting a need only where none exists.
    category: Traceability
    sourceItemType: design-input
    context:
      follow:
        [
          [{ link: derives-from, direction: up, depth: 3 }],
          [{ link: implements, direction: up }, { link: mitigates, direction: up }],
        ]
      candidates: [user-need]
      background: [risk-control]
    proposes: { items: [user-need], links: [derives-from], maxItems: 2 }
    instructions: |
      Find out why the subject input exists. Link it with `derives-from` to each user need that would be less well met without it, and say in the rationale which part of the need it delivers. Most inputs serve one or two needs. Shared vocabulary is not a reason to link.

      Only if no existing need explains the input, draft one and link the input to it. A good need speaks from the user's side ("The nurse needs to … so that …"), names no solution and no engineering value, and is broad enough that related inputs could derive from it too. It is not the input reworded. Leave `source` out, and say in the rationale that the need was inferred from the input and must be confirmed with users.

      An input that exists only to implement a risk control or to meet a standard needs no user need; don't invent one to fill the column. If that is the case, or the input is already traced to the needs it serves, propose nothing and say so. If you can find no reason for the input at all, say that: it may be one to remove.

  - slug: improve-requirement
    name: Improve a requirement
    description: Rewrites or splits a design input so that it is single, unambiguous and verifiable, keeping its meaning.
    category: Requirements
    sourceItemType: design-input
    context:
      include: [wording]
      follow: [[{ link: derives-from, direction: up }, { link: derives-from, direction: down }]]
      background: [design-input]
      budget: 8000
    proposes:
      { updates: subject, items: [design-input], links: [derives-from, implements, satisfies, verifies], maxItems: 5 }
    instructions: |
      Make the subject input single, unambiguous and verifiable without changing what it asks for. The wording findings are a starting point from a word list: overrule a false alarm, and look for what a word list cannot see, such as a missing actor, condition, unit or tolerance.

      Rewrite it as "[When or while a condition holds,] the <product or part> shall <observable behaviour> <limit>", with one "shall". Carry every number, unit and citation over exactly. Replace a vague word with a limit only when the data gives that limit for this very requirement; otherwise write TBD and say in the rationale what it stands for. If an existing input already states a part that you would split off, say so in the summary, and point out any difference. Where the text is cut off, contradicts itself or holds an open question, don't choose for the team: write TBD, and put the question with its alternatives in the rationale. Move explanation and examples out of the statement and into the rationale. Add `acceptanceCriteria` if they are missing, and a title if there is none or it no longer fits.

      Split it only if it holds obligations that could pass or fail separately. Keep in the subject the obligation that its title and existing links are about, and draft a new input for each of the others. Give each new input the subject's own `derives-from` and `implements` links, and link the outputs and tests that cover its part. If the subject has no parent, derive the new inputs from the subject. Nothing in the original may be lost.

      Every edit makes the links to this input suspect and costs someone a review, so if it is already clear and testable, propose nothing.

  - slug: draft-design-outputs
    name: Draft design outputs
    description: Names the specifications, drawings, software and labelling that must exist to satisfy a design input.
    category: Design
    sourceItemType: design-input
    context:
      follow:
        [
          [
            { link: derives-from, direction: up },
            { link: derives-from, direction: down },
            { link: satisfies, direction: down },
          ],
        ]
      candidates: [design-output]
    proposes: { items: [design-output], links: [satisfies], maxItems: 4 }
    instructions: |
      Identify the design outputs that would satisfy the subject input. An output is something the team produces and puts under change control, from which the product is built or checked: a specification, a drawing, a software unit, a piece of labelling.

      Look at the existing outputs first. One specification usually satisfies many inputs, so where the subject falls within what an existing output covers, link that with `satisfies` rather than drafting a second document on the same part.

      For a new output, the title names the deliverable, and the description says what it must define for the input to be met (which parameters, interfaces, behaviours or statements), specifically enough that its author knows when it is complete. Don't make the design decisions yourself: no components, materials, algorithms or dimensions that the data does not give. Never invent a document or part number; leave `reference` out.

      Test protocols and reports are not design outputs here, and neither is the input said again. Most inputs need one or two outputs. If those linked already cover the input, or it is refined into child inputs that have their own, propose nothing.

  - slug: analyze-risks
    name: Analyse risks
    description: Identifies the risks that arise from a design input, each with its whole harm chain and a first estimate.
    category: Risk
    sourceItemType: design-input
    context:
      follow:
        - [{ link: derives-from, direction: up, depth: 2 }]
        - [{ link: arises-from, direction: down }, { link: mitigates, direction: down }]
        - [{ link: implements, direction: up }, { link: mitigates, direction: up }]
      candidates: [risk]
      background: [design-input]
    proposes: { items: [risk], links: [arises-from], maxItems: 6 }
    instructions: |
      Identify how a patient, user or bystander could be harmed in connection with the subject input. Consider the function being absent, late, too strong or too weak, or acting when it should not; foreseeable use error and misuse; and the case where it works exactly as specified and that is not enough. The background items tell you what the product is and does; analyse only the subject.

      Give each risk its whole chain, and keep the four parts distinct:
      - `hazard`: the potential source of harm ("air in the line"), not a component failure and not the harm;
      - `sequenceOfEvents`: from a specific initiating cause to the exposure;
      - `hazardousSituation`: the circumstance in which someone is exposed;
      - `harm`: the injury, in clinical terms. "Device stops" is not a harm.
      The title names cause and effect in a few words, and the description sums up the chain in a sentence. Write one risk for each chain that would need different controls, not one for each shade of the same.

      Name the worst harm that is credible for the chain, and rate `severity` for that harm, and `probability` for that harm occurring (not merely the fault) before any risk control, on the project's scales. These are judgements for the team to confirm, so give your reasoning in the rationale; never invent a failure rate. The scale's own wording, and how often the cause arises in ordinary use, are enough to choose a level. Leave the probability out only where it turns on something that cannot be judged, such as a software fault, and say so. Leave the residual fields out, and propose no controls.

      Link each risk to the subject with `arises-from`. If an existing risk already describes the chain, link that one. Schedule and business risks don't belong here. If the input has no credible path to harm, propose nothing and say why.

  - slug: verify-design-input
    name: Verify a design input
    description: Plans the tests, inspections or analyses that would show a design input is met.
    category: Verification and validation
    sourceItemType: design-input
    context:
      follow:
        [
          [{ link: satisfies, direction: down }, { link: verifies, direction: down }],
          [{ link: implements, direction: up }, { link: mitigates, direction: up }],
        ]
      candidates: [verification-test]
      background: [design-input]
    proposes: { items: [verification-test], links: [verifies], maxItems: 4 }
    instructions: |
      Plan the objective evidence that the subject input is met. Between them, the tests must cover every condition and limit that it states, and set no limit of their own. The background items give you operating ranges to test across; verify only the subject.

      Choose the lightest `method` that is convincing: test for anything measured, inspection for what can be seen in the product or its documents, analysis where testing is impractical, demonstration for behaviour that needs no instruments.

      A good test
      - has `steps` that a technician could follow: the set-up, the stimulus, what is measured and with what kind of instrument, what is recorded;
      - exercises the ends of each range and the worst case, not only the nominal one, and checks that an alarm or guard stays quiet when it should;
      - has `acceptanceCriteria` that repeat the input's limits exactly, neither tighter nor looser. "Works as expected" is not a criterion.

      Take `sampleSize` from a sampling rule in the data, or write TBD; don't copy another test's. If the input has a TBD or no measurable limit, carry a TBD into the criteria and say that the input must be settled first. Write a plan, never a result.

      Link each test to the subject with `verifies`. Link an existing test only if its steps and criteria, as written, already check this input. If the linked tests cover it, propose nothing.

  - slug: assess-change-impact
    name: Assess the impact of a change
    description: After a design input has changed, proposes edits to the items whose links to it are suspect.
    category: Change control
    sourceItemType: design-input
    context:
      include: [suspect-links]
      follow:
        - [{ link: arises-from, direction: down }, { link: mitigates, direction: down }]
        - [{ link: verifies, direction: down }, { link: verifies, direction: up }]
        - [{ link: satisfies, direction: down }, { link: satisfies, direction: up }]
    proposes: { updates: suspect-dependents, removeLinks: [derives-from, satisfies, verifies, arises-from] }
    instructions: |
      The subject input has changed since some items were linked to it. "How the subject changed" shows the old and the new text and names those items. Decide for each whether it is still right.

      First say to yourself what changed in meaning: a limit, a condition, the scope, or only the wording. Then look in each suspect item for anything that rests on the old text. In a test, that is the steps and durations as well as the acceptance criteria. In an output or a child input, it is any value or behaviour that it repeats. In a risk, it is the sequence of events and the estimate.

      - Still right: propose nothing for it, and say in the summary why it holds. The reviewer needs that sentence to clear the link.
      - Now wrong: propose the smallest edit that makes it right, keeping every other word and value. Take new values from the subject. A value that would have to be designed or calculated afresh is TBD.
      - No longer related: remove the link, and say what that leaves uncovered.

      Don't tidy wording that the change did not touch, and never lower a risk estimate on the strength of a changed requirement alone. Say in the summary which tests would have to be run again, and whether the change still meets the input's parents. If no link is suspect, propose nothing.

  - slug: generate-verification-tests
    name: Generate verification tests
    description: Plans the tests that would show a design output meets its design inputs, linked to both.
    category: Verification and validation
    sourceItemType: design-output
    context:
      follow:
        - [{ link: satisfies, direction: up }, { link: verifies, direction: down }]
        - [{ link: satisfies, direction: up }, { link: arises-from, direction: down }]
      candidates: [verification-test]
      background: [design-input]
    proposes: { items: [verification-test], links: [verifies], maxItems: 6 }
    instructions: |
      Plan the objective evidence that the subject output meets the design inputs it satisfies. Go through those inputs one at a time, see which already have a test that exercises this output, and plan tests for the rest. The limits come from the inputs; the output tells you what to put on the bench and where it is likely to fail. The background items give you operating ranges to test across.

      Fit the `method` to the output: inspect a drawing or a label against the input, test hardware and software, and use analysis where testing is impractical. A good test has `steps` that a technician could follow (set-up, stimulus, measurement, record), covers the ends of each range and any fault behaviour that an input asks for, and has `acceptanceCriteria` that repeat the input's limits exactly. Behaviour of the output that no input asks for belongs in the summary, as a missing input. Keep to one purpose per test, so that a failure points to one requirement.

      Take `sampleSize` from a sampling rule in the data, or write TBD; don't copy another test's. Any other value that the data lacks is TBD too. Write a plan, never a result.

      Link each new test with `verifies` to the subject and to each input that it checks. Where an existing test already exercises this output, link it to the subject instead of writing it again. If the output satisfies no input, there is nothing to verify it against: propose nothing and say so.

  - slug: complete-risk-analysis
    name: Complete a risk analysis
    description: Fills in the missing parts of a risk's harm chain and estimates.
    category: Risk
    sourceItemType: risk
    context:
      follow:
        - [{ link: arises-from, direction: up }, { link: derives-from, direction: up }]
        - [{ link: mitigates, direction: down }, { link: implements, direction: down }]
      background: [risk]
      budget: 8000
    proposes:
      updates: subject
      updateFields:
        [
          hazard,
          sequenceOfEvents,
          hazardousSituation,
          harm,
          severity,
          probability,
          residualSeverity,
          residualProbability,
          benefitRisk,
        ]
    instructions: |
      Fill in what is missing from the subject risk, in one edit. Leave alone what the team has already written, apart from placeholders; if you think a filled field is wrong, say so in the summary.

      Keep the parts of the chain distinct. The `hazard` is the potential source of harm, not a component failure. The `sequenceOfEvents` runs from a specific initiating cause to the exposure. The `hazardousSituation` is the circumstance in which someone is exposed. The `harm` is the injury, in clinical terms. Stay with the one scenario that the risk describes, and mention others in the summary.

      Rate `severity` for that harm, giving the same harm the same severity as in the project's other risks. Rate `probability` for the harm occurring before any control. Give your reasoning in the rationale, and never invent a failure rate. The scale's own wording and the project's similar risks are enough to choose a level; where even they don't help, leave it out and say what evidence would settle it. Imported attributes may hold the team's earlier scores on another scale: use them as evidence, not as ranks.

      Give a residual estimate only if a control mitigates this risk, and credit only what those controls do. Draft `benefitRisk` only if the residual risk is not acceptable: set out the clinical benefit from the intended use and why further reduction is not practicable, with TBD for the evidence and the conclusion, which are the team's. If nothing is missing, propose nothing.

  - slug: draft-risk-controls
    name: Draft risk controls
    description: Proposes controls for a risk in order of priority, with the inputs that implement them and a residual estimate.
    category: Risk
    sourceItemType: risk
    context:
      follow:
        - [{ link: mitigates, direction: down }, { link: implements, direction: down }]
        - [{ link: arises-from, direction: up }, { link: satisfies, direction: down }]
      candidates: [risk-control, design-input]
    proposes:
      items: [risk-control, design-input]
      links: [mitigates, implements]
      updates: subject
      updateFields: [residualSeverity, residualProbability]
    instructions: |
      Propose measures that reduce the subject risk. Find the points at which its sequence of events can be broken, and consider the options in this order, listing your controls in the same order:
      1. `inherent-safety`: change the design so that the hazard or the error cannot arise.
      2. `protective-measure`: detect it and intervene, with a guard, an interlock or an alarm.
      3. `information-for-safety`: warnings, instructions and training. This is the last resort and rarely enough alone.
      If you offer nothing from a higher tier, say why in the summary. Two or three controls that act on different steps are better than a long list.

      A good control says what it does and which step of the sequence it breaks. Fill in `newRisks` honestly: an alarm adds nuisance, and an interlock can block therapy. Link each control to the subject with `mitigates`. Reuse an existing control where it acts on this sequence too.

      A control is real only once a requirement demands it. Give each new control, and each linked control that lacks one, a design input that `implements` it: an existing input if one already requires that behaviour, otherwise a new one, with one "shall", category safety, acceptance criteria, and TBD for any limit that the data does not give.

      Finally edit the subject with the residual estimate, assuming that all these controls are accepted and work. Controls usually lower the probability and leave the severity as it is, and information alone earns little credit. Estimate what you believe, not what the matrix would accept. If the risk has no harm chain or no estimate yet, propose nothing and say that it must be completed first. If it is already adequately controlled and estimated, propose nothing.

  - slug: verify-risk-control
    name: Verify a risk control
    description: Plans both verifications of a risk control, that it is implemented and that it is effective.
    category: Risk
    sourceItemType: risk-control
    context:
      follow:
        - [{ link: implements, direction: down }, { link: verifies, direction: down }]
        - [{ link: implements, direction: down }, { link: satisfies, direction: down }]
      candidates: [verification-test, validation-test]
    proposes: { items: [verification-test, validation-test], links: [verifies, verifies-effectiveness], maxItems: 4 }
    instructions: |
      A risk control needs two kinds of evidence. See which the subject already has, and plan what is missing.

      Implementation: the control is present in the design as specified. This is a verification test against the inputs that implement the control, linked to the control with `verifies`. If the control has no implementing input, test against its own description and say that the input is missing. If an existing test of those inputs already shows it, link that test instead of writing another. Link a new test to the inputs that it checks as well.

      Effectiveness: the control really lowers the risk. Recreate the sequence of events from the risk that it mitigates, under worst-case conditions, and show that the hazardous situation does not arise or is ended in time. Link this with `verifies-effectiveness`. Where the control depends on a person noticing, understanding or acting, as alarms and all information for safety do, only a validation test with representative users can show it. Showing that an alarm sounds, or that a warning is printed, is implementation and not effectiveness.

      Write steps that someone else could follow, and acceptance criteria that could fail. Take limits from the implementing inputs and sample sizes from a sampling rule in the data; otherwise write TBD. Never expose a person to the hazard: simulate it. Write a plan, never a result. If both kinds of evidence are planned already, propose nothing.
