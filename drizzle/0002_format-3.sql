CREATE TABLE "sent_forms" (
	"id" text PRIMARY KEY NOT NULL,
	"outcome" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE INDEX "sent_forms_created_at_index" ON "sent_forms" USING btree ("created_at");
--> statement-breakpoint
ALTER TABLE "proposals" ADD COLUMN "card" integer;
--> statement-breakpoint
-- A waiting draft joins the waiting edit that it takes content from: the subject's, or one that was flagged as moving a value.
UPDATE proposals AS own SET card = coalesce((
	SELECT min(edit.position) FROM proposals AS edit
	JOIN items ON items.project_id = edit.project_id AND items.number = edit.descriptor ->> 'item'
	WHERE edit.batch_id = own.batch_id AND edit.status = 'pending' AND own.status = 'pending' AND items.type = own.new_type
		AND (items.id = edit.source_item_id OR edit.flags::text LIKE '%appears in a new item of this batch%')
), position);
--> statement-breakpoint
-- A link joins the card of the first new item at its ends.
UPDATE proposals AS link SET card = coalesce(
	(SELECT card FROM proposals WHERE batch_id = link.batch_id AND descriptor ->> 'ref' = link.descriptor ->> 'from'),
	(SELECT card FROM proposals WHERE batch_id = link.batch_id AND descriptor ->> 'ref' = link.descriptor ->> 'to'),
	card
) WHERE descriptor ->> 'linkType' IS NOT NULL;
--> statement-breakpoint
ALTER TABLE "proposals" ALTER COLUMN "card" SET NOT NULL;
--> statement-breakpoint
-- Whatever can still be accepted rests on its subject: at the revision that its brief showed, or the next if its own batch wrote that.
UPDATE proposals SET basis = jsonb_build_object(briefs.item_id, coalesce(
	(SELECT revision FROM revisions WHERE item_id = briefs.item_id AND batch_id = batches.id AND revision = (briefs.shown ->> briefs.item_id::text)::integer + 1),
	(briefs.shown ->> briefs.item_id::text)::integer
)) || basis
FROM batches JOIN briefs ON briefs.id = batches.brief_id
WHERE batches.id = proposals.batch_id AND status IN ('pending', 'dismissed') AND briefs.shown -> briefs.item_id::text IS NOT NULL;
--> statement-breakpoint
ALTER TABLE "projects" ADD COLUMN "base_version" integer;
--> statement-breakpoint
UPDATE projects SET base_version = 1;
--> statement-breakpoint
ALTER TABLE "projects" ALTER COLUMN "base_version" SET NOT NULL;
--> statement-breakpoint
CREATE TABLE "kept_mappings" (
	"project_id" uuid NOT NULL,
	"headers" text NOT NULL,
	"file_name" text NOT NULL,
	"mapping" jsonb NOT NULL,
	"kept_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "kept_mappings_project_id_headers_pk" PRIMARY KEY("project_id","headers")
);
--> statement-breakpoint
ALTER TABLE "kept_mappings" ADD CONSTRAINT "kept_mappings_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE no action ON UPDATE no action;
--> statement-breakpoint
CREATE TABLE "baselines" (
	"project_id" uuid NOT NULL,
	"name" text NOT NULL,
	"note" text NOT NULL,
	"change" integer NOT NULL,
	"digest" text NOT NULL,
	"actor_id" text,
	"actor_name" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "changes" (
	"project_id" uuid NOT NULL,
	"number" integer NOT NULL,
	"first_seq" integer NOT NULL,
	"last_seq" integer NOT NULL,
	"at" timestamp with time zone NOT NULL,
	CONSTRAINT "changes_project_id_number_pk" PRIMARY KEY("project_id","number")
);
--> statement-breakpoint
ALTER TABLE "links" ADD COLUMN "rationale" text;
--> statement-breakpoint
ALTER TABLE "baselines" ADD CONSTRAINT "baselines_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE no action ON UPDATE no action;
--> statement-breakpoint
ALTER TABLE "changes" ADD CONSTRAINT "changes_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE no action ON UPDATE no action;
--> statement-breakpoint
CREATE UNIQUE INDEX "baselines_name" ON "baselines" USING btree ("project_id",lower("name"));
--> statement-breakpoint
CREATE INDEX "links_removed" ON "links" USING btree ("to_id") WHERE "links"."removed";
--> statement-breakpoint
-- A revision's audit entry holds its time, and says where it came from.
ALTER TABLE "revisions" DROP COLUMN "source";
--> statement-breakpoint
ALTER TABLE "revisions" DROP COLUMN "created_at";
--> statement-breakpoint
-- Entries about the design that follow each other and share a time were written by one change.
INSERT INTO changes (project_id, number, first_seq, last_seq, at)
SELECT chain::uuid, row_number() OVER (PARTITION BY chain ORDER BY min(seq)), min(seq), max(seq), at
FROM (
	SELECT chain, seq, at, seq - row_number() OVER (PARTITION BY chain, at ORDER BY seq) AS run
	FROM audit_entries WHERE split_part(event, '.', 1) IN ('item', 'link', 'project', 'action')
) AS entries
GROUP BY chain, at, run;
--> statement-breakpoint
-- A decision and an action's version take the time of their entry, which was noted a moment apart.
UPDATE proposals SET changed_at = entry.at
FROM (SELECT DISTINCT ON (subject) subject, at FROM audit_entries WHERE event LIKE 'proposal.%' ORDER BY subject, seq DESC) AS entry
WHERE entry.subject = proposals.id::text;
--> statement-breakpoint
ALTER TABLE action_versions DISABLE TRIGGER append_only;
--> statement-breakpoint
UPDATE action_versions SET created_at = entry.at
FROM (
	SELECT chain, subject, at, row_number() OVER (PARTITION BY chain, subject ORDER BY seq) AS version
	FROM audit_entries WHERE event LIKE 'action.%'
) AS entry
WHERE (entry.chain, entry.subject, entry.version) = (project_id::text, slug, action_versions.version);
--> statement-breakpoint
ALTER TABLE action_versions ENABLE TRIGGER append_only;
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON changes FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
--> statement-breakpoint
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON baselines FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
