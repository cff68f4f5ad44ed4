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
