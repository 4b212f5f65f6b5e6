SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.address_groups (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.address_scopes (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.agents (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.changes (
    sequence bigint NOT NULL,
    commit_id text NOT NULL,
    keys text NOT NULL,
    requests text DEFAULT ''::text NOT NULL,
    earlier text
);
CREATE TABLE public.default_security_group_rules (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.default_statefulness (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.estates (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.flavors (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.floatingips (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.head (
    only_row integer NOT NULL,
    store text NOT NULL,
    format bigint NOT NULL,
    sequence bigint NOT NULL,
    commit_id text NOT NULL,
    epoch bigint NOT NULL,
    token_key text NOT NULL,
    halted text,
    CONSTRAINT head_only_row_check CHECK ((only_row = 1))
);
CREATE TABLE public.logs (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.memos (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.networks (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.outbox (
    "position" bigint NOT NULL,
    event text NOT NULL
);
ALTER TABLE public.outbox ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.port_forwardings (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.ports (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.projects (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.qos_policies (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.qos_rules (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.quotas (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.rbac_policies (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.routers (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.security_group_rules (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.security_groups (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.segments (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.service_profiles (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.subnetpools (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.subnets (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.trunks (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.users (
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.worker (
    only_row integer NOT NULL,
    server text NOT NULL,
    beats bigint NOT NULL,
    blocked boolean NOT NULL,
    CONSTRAINT worker_only_row_check CHECK ((only_row = 1))
);
COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	store	2026-12-29 15:56:54.058114+00	t	\\x3a4e8a33f6725339fb371df241c6097c1c7460133c76401eac795dbdac0d56a177fe613681b4490fecc1d2cbdf61fd03	167629687
2	more kinds	2026-12-29 15:56:54.058114+00	t	\\xc322fdde61ccbeb213af59bb027cc3ddd05b45d27d1c02f956e8709b26bc5282ce11d14491fa9a3830bb1f709cfcd18a	130925314
\.
COPY public.address_groups (id, project, document) FROM stdin;
4b17575c-568b-4f52-aa47-725a3d9325d7	00000000000000000000000000000000	{"id":"4b17575c-568b-4f52-aa47-725a3d9325d7","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"23ba5641-4fbf-46b2-a4c8-cb31010bcccc"},"name":"offices","addresses":["198.51.100.0/24"]}
\.
COPY public.address_scopes (id, project, document) FROM stdin;
7a36fba2-7d64-4647-903d-91fcbf7c3a90	00000000000000000000000000000000	{"id":"7a36fba2-7d64-4647-903d-91fcbf7c3a90","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"aeb970fe-b095-4da3-8254-6a3b0dacac52"},"name":"scope","family":6}
\.
COPY public.agents (id, project, document) FROM stdin;
1f5b9e1d-c09b-59b4-938b-55dd95c44781		{"id":"1f5b9e1d-c09b-59b4-938b-55dd95c44781","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:54Z","updated_at":"2026-12-29T15:56:54Z","revision":1},"seen":{"name":"5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01","agent_type":"OVN Controller Gateway agent","chassis":{"name":"5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01","hostname":"dev-host","bridge_mappings":"physnet1:br-ex","zones":[],"integration_bridge":"br-int","datapath_type":"system","has_vhost_user":false},"pulse":{"alive":true,"answered":0,"heard_at":"2026-12-29T15:56:54Z"},"departed":false},"evicted":false}
\.
COPY public.changes (sequence, commit_id, keys, requests, earlier) FROM stdin;
0	00000000-0000-0000-0000-000000000000			\N
1	1381aaa5-9c99-4860-bd59-d3929630815e	project/8bfbc942-b17a-474c-8d83-3ce54641b022 user/ee3de9c7-198b-4a50-8b14-0ebb6ff33178		
2	db7dea0a-1a18-46f2-8809-50676074d350	agent/1f5b9e1d-c09b-59b4-938b-55dd95c44781		
3	58236927-68ac-4e85-93a6-7560ea9ef4f1	network/1faeec36-f400-4627-b6ba-f62fe32c05c1 security_group/57838605-03e4-4c28-8da7-6f55dd6e71e0 security_group_rule/1072a372-dfa0-45bf-bfe6-cd5572ee3370 security_group_rule/5f405a68-1e80-48da-b241-1f66974eee88 security_group_rule/887407fc-c8ab-43b3-9fe8-76517d0215d6 security_group_rule/8fec23a9-4115-4977-b106-da1beb7a9a56 segment/2e09a28a-0483-4877-9d37-edc6ff7b816e	req-833fd4dd-6efb-4666-939e-098f5a94d9dc	
4	99ec91db-f7a5-4079-a1fb-e36c98a6e130	network/51831c87-2bd0-4242-a910-1b586e3537e4 segment/8f9f502f-4afd-412a-9c68-664ff6293c6c rbac_policy/73a26231-0774-458f-b63e-d0f4e7c3e70f	req-02e06331-fc8b-4fb9-8c98-8d41cf1aac22	
5	e23b6167-58df-4b9e-8f76-d4951b22eaea	network/51831c87-2bd0-4242-a910-1b586e3537e4 subnet/d3ac2902-018f-407e-9d0e-2c492a2e90a9	req-64ac1689-c26c-472b-a1fa-b193a21e5602	network/51831c87-2bd0-4242-a910-1b586e3537e4 {"id":"51831c87-2bd0-4242-a910-1b586e3537e4","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"02e06331-fc8b-4fb9-8c98-8d41cf1aac22"},"name":"public","admin_state_up":true,"external":true,"port_security_enabled":true,"mtu":1500,"dns_domain":""}\n
6	776e3b0f-e586-41f4-a6ba-0ca31ec64d47	qos_policy/94682fbe-9a17-4e59-9f4d-cfc23e12fd96	req-46658650-9d2a-4f70-8c28-c5204dce7308	
7	32cc7033-481d-4178-822a-545247ef43eb	qos_policy/94682fbe-9a17-4e59-9f4d-cfc23e12fd96 qos_rule/ef5f6b58-bde8-4f36-8d3d-cba80cf63356	req-7cfc9500-f9c2-49c0-9b73-ad7905b145e2	qos_policy/94682fbe-9a17-4e59-9f4d-cfc23e12fd96 {"id":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"46658650-9d2a-4f70-8c28-c5204dce7308"},"name":"slow","is_default":false}\n
8	132d38f2-74f1-49c3-9a63-2493a99e8d7e	qos_policy/94682fbe-9a17-4e59-9f4d-cfc23e12fd96 qos_rule/908560ed-abf4-4d85-9580-bb02f76740c8	req-6f05ce83-cf87-4427-9a05-3d88551f86b7	qos_policy/94682fbe-9a17-4e59-9f4d-cfc23e12fd96 {"id":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"7cfc9500-f9c2-49c0-9b73-ad7905b145e2"},"name":"slow","is_default":false}\n
9	905f8c98-a5b0-46b5-a14d-cea563b0a81f	address_scope/7a36fba2-7d64-4647-903d-91fcbf7c3a90	req-aeb970fe-b095-4da3-8254-6a3b0dacac52	
10	9b315610-aa7e-4e99-a380-d7deed3aa3d7	subnetpool/005412b4-cb9d-4061-8bbd-4cc83807019f	req-f0c1425f-5c79-4f40-a23a-a266e0ac770a	
11	c28a6227-024a-4aad-93ec-3307439bbbc6	network/de2be54a-0986-4b6a-acd1-4e276212cad9 segment/988bdc1d-7350-4b17-b54c-5f391721eed0	req-965e8dab-cb6c-4705-82a3-878921a81238	
12	3e27e8b8-ae43-4d85-8530-5f4b672e0939	port/96738aa8-e22d-4bf1-a268-713599eb7904 router/bc4a4071-2b02-4366-b784-21529a0db14d	req-782de3c2-cf68-4196-aaba-34625043629a	
13	f2c090bf-e148-4f86-8281-311c6d233f9b	port/96738aa8-e22d-4bf1-a268-713599eb7904		port/96738aa8-e22d-4bf1-a268-713599eb7904 {"id":"96738aa8-e22d-4bf1-a268-713599eb7904","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"782de3c2-cf68-4196-aaba-34625043629a"},"name":"","network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","mac":"fa:16:3e:9c:63:a8","fixed_ips":[{"ip_address":"203.0.113.2","subnet_id":"d3ac2902-018f-407e-9d0e-2c492a2e90a9"}],"admin_state_up":true,"status":"DOWN","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_gateway","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"gateway":"bc4a4071-2b02-4366-b784-21529a0db14d"}}\n
14	bc3f26a3-86f9-4620-a446-ccbaf364dfd7	network/de2be54a-0986-4b6a-acd1-4e276212cad9 subnet/2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7	req-fcb1e596-f7ff-4572-9b5c-9ce0ae5631bd	network/de2be54a-0986-4b6a-acd1-4e276212cad9 {"id":"de2be54a-0986-4b6a-acd1-4e276212cad9","standard":{"project":"00000000000000000000000000000000","description":"","tags":["a"],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"965e8dab-cb6c-4705-82a3-878921a81238"},"name":"blå 'net' \\"one\\"","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1442,"dns_domain":"example.org."}\n
15	b46c09d8-161c-433a-b469-e8327254cf09	port/567d02c2-5475-4f3c-80e7-b44331dc338f router/bc4a4071-2b02-4366-b784-21529a0db14d	req-f508c598-2999-4e55-9b3b-ee9e8834a412	router/bc4a4071-2b02-4366-b784-21529a0db14d {"id":"bc4a4071-2b02-4366-b784-21529a0db14d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"782de3c2-cf68-4196-aaba-34625043629a"},"name":"edge","admin_state_up":true,"gateway":{"port":"96738aa8-e22d-4bf1-a268-713599eb7904","enable_snat":true,"chassis":["5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01"]},"routes":[],"zone_hints":[]}\n
16	49153608-3953-4dba-8f93-fa586dd0535e	port/567d02c2-5475-4f3c-80e7-b44331dc338f		port/567d02c2-5475-4f3c-80e7-b44331dc338f {"id":"567d02c2-5475-4f3c-80e7-b44331dc338f","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"f508c598-2999-4e55-9b3b-ee9e8834a412"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:c0:d6:9a","fixed_ips":[{"ip_address":"10.0.0.1","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"}],"admin_state_up":true,"status":"DOWN","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_interface","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"interface":"bc4a4071-2b02-4366-b784-21529a0db14d"}}\n
17	83a0382c-f10f-4100-a3a5-abd2c39378b7	network/de2be54a-0986-4b6a-acd1-4e276212cad9 subnet/5a48202d-72dc-41d2-b61e-c6ab0cdcf924	req-09dd95d4-045b-44fe-b1a5-125058509a6a	network/de2be54a-0986-4b6a-acd1-4e276212cad9 {"id":"de2be54a-0986-4b6a-acd1-4e276212cad9","standard":{"project":"00000000000000000000000000000000","description":"","tags":["a"],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"fcb1e596-f7ff-4572-9b5c-9ce0ae5631bd"},"name":"blå 'net' \\"one\\"","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1442,"dns_domain":"example.org."}\n
18	1551f0bf-b1c5-498e-aae9-da797db86ccb	port/530dfa3b-6c7e-406f-a039-1b1faa94ee62 router/bc4a4071-2b02-4366-b784-21529a0db14d	req-b199d7ed-dcc0-4e99-a5b7-733517187147	router/bc4a4071-2b02-4366-b784-21529a0db14d {"id":"bc4a4071-2b02-4366-b784-21529a0db14d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"f508c598-2999-4e55-9b3b-ee9e8834a412"},"name":"edge","admin_state_up":true,"gateway":{"port":"96738aa8-e22d-4bf1-a268-713599eb7904","enable_snat":true,"chassis":["5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01"]},"routes":[],"zone_hints":[]}\n
19	8a3be850-9ea8-407c-baf0-23c2820ba123	port/530dfa3b-6c7e-406f-a039-1b1faa94ee62		port/530dfa3b-6c7e-406f-a039-1b1faa94ee62 {"id":"530dfa3b-6c7e-406f-a039-1b1faa94ee62","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"b199d7ed-dcc0-4e99-a5b7-733517187147"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:f6:a6:6c","fixed_ips":[{"ip_address":"fd00::","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"DOWN","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_interface","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"interface":"bc4a4071-2b02-4366-b784-21529a0db14d"}}\n
20	f222c3f8-a574-4758-b01e-bf71b7076e2a	router/bc4a4071-2b02-4366-b784-21529a0db14d	req-dba0eba5-147e-4a43-9515-ce780708201b	router/bc4a4071-2b02-4366-b784-21529a0db14d {"id":"bc4a4071-2b02-4366-b784-21529a0db14d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":3,"request":"b199d7ed-dcc0-4e99-a5b7-733517187147"},"name":"edge","admin_state_up":true,"gateway":{"port":"96738aa8-e22d-4bf1-a268-713599eb7904","enable_snat":true,"chassis":["5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01"]},"routes":[],"zone_hints":[]}\n
21	8691683c-aea6-498f-a29f-b42a87386827	address_group/4b17575c-568b-4f52-aa47-725a3d9325d7	req-23ba5641-4fbf-46b2-a4c8-cb31010bcccc	
22	7a6334cb-558e-4be7-87ba-ba19556900e0	security_group/5fd19dca-0cc1-478e-864f-5b3471fc31cc security_group_rule/68d82f5f-bbd3-4cdb-a5e1-c34da36b9227 security_group_rule/ea200bfe-a934-4330-a908-a21c7a24d207	req-4cafa8f9-d873-4584-be48-d2e3363dd82d	
23	3dbc6f75-3f87-4cd7-a044-d28e92ab2c6c	security_group/5fd19dca-0cc1-478e-864f-5b3471fc31cc security_group_rule/04b5f4a5-178a-4f62-a0d2-015b4387242a	req-a95f819c-39ea-439f-a83f-9e53e714b0e8	security_group/5fd19dca-0cc1-478e-864f-5b3471fc31cc {"id":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"4cafa8f9-d873-4584-be48-d2e3363dd82d"},"name":"web","stateful":true,"is_default":false}\n
24	45e095d5-a364-4e27-b6bf-6a626ce4148e	security_group/5fd19dca-0cc1-478e-864f-5b3471fc31cc security_group_rule/6184f347-a538-4e74-a2b6-01cfca04803d	req-845e2927-8b49-4e75-86a5-a7d78e47e51d	security_group/5fd19dca-0cc1-478e-864f-5b3471fc31cc {"id":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"a95f819c-39ea-439f-a83f-9e53e714b0e8"},"name":"web","stateful":true,"is_default":false}\n
25	3511b9a7-1075-4d16-b7a5-b856db4d3444	log/23b65efe-74d9-46ee-9c91-acc4c4ec0686	req-bbcb86ed-8704-4524-9801-51ab64e1d5bc	
26	2b0c86e1-4887-4a65-8d6d-1d8577fc631f	default_security_group_rule/f7634bca-b39b-4249-a50b-7941822fe78e	req-0d885cae-39cd-4356-b913-ff7095275f15	
27	067d5e0a-7d90-43d7-98f4-223dbcbd5f21	default_statefulness/dec0233b-ee1f-401e-a14f-bfd126a21bfa	req-1b665b46-903f-4854-b2cd-34ce87285c76	
28	cf093314-c596-4ab3-aba7-d9471ab8d7ae	port/7c811e5c-4817-4124-a7df-7769649e6bfb	req-9a36c502-3601-4dfa-b85b-6ac29c5883b1	
29	a60ea43d-c79d-4655-9e2f-37f6fcd55609	port/3beac689-265a-462e-bcf9-5e2da789b518 floatingip/b1064ea4-76a1-40a4-8b93-8b4878772bdd	req-28696250-17ae-4b6d-ad93-9a85b733eb73	
30	567a7e4a-9f3f-4301-a1ec-864be0f92df0	port/7e692155-c01c-4f40-abe0-86e4b287244e	req-03a6d3c1-0a78-4b3e-ad20-52eb1657feaa	
31	1a27e37b-acaa-4c85-a0e6-b4662ddabf2b	port/17736759-0f00-4bd6-a857-bbec9215ab4c floatingip/ff9819e5-96f6-4e37-ad7c-638a4b453f5d	req-183a5f06-8c38-456d-826f-400de03ce013	
32	6b677df2-504e-47f6-90e0-efc85bdced9a	floatingip/ff9819e5-96f6-4e37-ad7c-638a4b453f5d port_forwarding/17a2fbd3-6047-461d-baf4-933ec2db0f8c	req-a31e8787-6227-4457-b881-77429f10e118	floatingip/ff9819e5-96f6-4e37-ad7c-638a4b453f5d {"id":"ff9819e5-96f6-4e37-ad7c-638a4b453f5d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"183a5f06-8c38-456d-826f-400de03ce013"},"network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","holder":"17736759-0f00-4bd6-a857-bbec9215ab4c","address":"203.0.113.4","association":null,"dns_name":"","dns_domain":""}\n
33	a4fc3f85-47ce-4023-8995-907995ccc0e5	network/241f5f15-64d8-4f6f-aa65-49a8bcb12081 segment/a3cf2f84-3c47-4d18-9f0b-05009ef62e7b	req-caade9f0-9a21-492e-8f0e-e0633b9f6051	
34	064d03bb-c71b-4ca3-81af-407ab1657ba0	network/241f5f15-64d8-4f6f-aa65-49a8bcb12081 segment/7c40b986-a17a-471b-a9e9-501a78870edb	req-550a35b3-2095-4d5e-88b4-04bdeb36a41d	network/241f5f15-64d8-4f6f-aa65-49a8bcb12081 {"id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"caade9f0-9a21-492e-8f0e-e0633b9f6051"},"name":"","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1500,"dns_domain":""}\n
35	91533863-ab15-4811-b3d1-136657e6bd70	rbac_policy/01b22ef5-cdef-4082-a224-ad43908c7fb3	req-ed18000c-267a-4b8a-adf6-f4efc3e5da56	
36	5e342b45-571f-427a-9ebe-51bf781d45c3	port/ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7	req-fea25fb6-baef-431c-a196-0fb275810569	
37	6cb8e9b4-b5fd-4d53-812b-07057803c190	port/f210a41c-4a5a-490e-8fd0-1d627301923a	req-6c510be0-4cac-4162-a2fe-6e265dca7cef	
38	4a0f0c47-c1a0-447d-b76c-a97f78c70556	port/ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7 port/f210a41c-4a5a-490e-8fd0-1d627301923a trunk/e20510f9-12d4-4ad9-a99b-e7dac586fd3a	req-93036014-e1f4-4a82-8d6d-091c27bc469d	port/ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7 {"id":"ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"fea25fb6-baef-431c-a196-0fb275810569"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:a1:9e:fc","fixed_ips":[{"ip_address":"10.0.0.3","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"},{"ip_address":"fd00::f816:3eff:fea1:9efc","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"DOWN","device_id":"","device_owner":"","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":["57838605-03e4-4c28-8da7-6f55dd6e71e0"],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":null}\nport/f210a41c-4a5a-490e-8fd0-1d627301923a {"id":"f210a41c-4a5a-490e-8fd0-1d627301923a","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"6c510be0-4cac-4162-a2fe-6e265dca7cef"},"name":"","network_id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","mac":"fa:16:3e:c3:1c:76","fixed_ips":[],"admin_state_up":true,"status":"DOWN","device_id":"","device_owner":"","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":["57838605-03e4-4c28-8da7-6f55dd6e71e0"],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":null}\n
39	aa44aa31-d35f-4fb5-9551-7f4974da29da	flavor/83e8e936-c8ca-457f-b2c9-6751a7e3bc98	req-acdef159-ac6d-42ec-abf0-6efae69e429e	
40	24b5bc1b-8a37-48a1-97d8-54146d706a62	service_profile/e6343a1e-fe0e-42f5-9963-31819a086ac5	req-e7ecbd5f-a50b-4850-a14a-74a89ebc1dd0	
41	ccb40749-f9e4-4333-ae70-cfbfbf68c2df	flavor/83e8e936-c8ca-457f-b2c9-6751a7e3bc98	req-f6e17e64-c5e6-42f6-a3fa-c22ef43a08ad	flavor/83e8e936-c8ca-457f-b2c9-6751a7e3bc98 {"id":"83e8e936-c8ca-457f-b2c9-6751a7e3bc98","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"acdef159-ac6d-42ec-abf0-6efae69e429e"},"name":"plain","service_type":"L3_ROUTER_NAT","enabled":true,"profiles":[]}\n
42	7d9ae2fe-e38f-4fa0-baf7-d8212e7a4696	quota/9cd446e6-e7ce-5b1b-9317-0545834417b8	req-4bd53fe4-afe3-4a82-be72-071721ab893c	
43	83852e40-3c32-45ed-9707-1f87bdd76848	port/7c811e5c-4817-4124-a7df-7769649e6bfb		port/7c811e5c-4817-4124-a7df-7769649e6bfb {"id":"7c811e5c-4817-4124-a7df-7769649e6bfb","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"9a36c502-3601-4dfa-b85b-6ac29c5883b1"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:87:a1:37","fixed_ips":[{"ip_address":"10.0.0.2","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"},{"ip_address":"fd00::f816:3eff:fe87:a137","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"DOWN","device_id":"5e2e5bd0-8a0a-48cc-9d12-2bd8e9caaad4","device_owner":"compute:nova","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"dev-host","vnic_type":"normal","profile":{},"vif_type":"ovs","vif_details":{"bound_drivers":{"0":"ovn"},"bridge_name":"br-int","connectivity":"l2","datapath_type":"system","ovs_create_tap":true,"port_filter":true}},"inactive_bindings":[],"security_groups":["5fd19dca-0cc1-478e-864f-5b3471fc31cc"],"address_pairs":[],"dns_name":"web","unaddressed":false,"duty":null,"qos_policy":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96"}\n
\.
COPY public.default_security_group_rules (id, project, document) FROM stdin;
5eed0000-0000-4000-8000-000000000001		{"id":"5eed0000-0000-4000-8000-000000000001","standard":{"project":"","description":"Legacy default SG rule for egress traffic","tags":[],"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},"direction":"egress","ethertype":"IPv4","for_default_groups":true,"names_parent":false,"for_other_groups":true}
5eed0000-0000-4000-8000-000000000002		{"id":"5eed0000-0000-4000-8000-000000000002","standard":{"project":"","description":"Legacy default SG rule for egress traffic","tags":[],"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},"direction":"egress","ethertype":"IPv6","for_default_groups":true,"names_parent":false,"for_other_groups":true}
5eed0000-0000-4000-8000-000000000003		{"id":"5eed0000-0000-4000-8000-000000000003","standard":{"project":"","description":"Legacy default SG rule for ingress traffic","tags":[],"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},"direction":"ingress","ethertype":"IPv4","for_default_groups":true,"names_parent":true,"for_other_groups":false}
5eed0000-0000-4000-8000-000000000004		{"id":"5eed0000-0000-4000-8000-000000000004","standard":{"project":"","description":"Legacy default SG rule for ingress traffic","tags":[],"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},"direction":"ingress","ethertype":"IPv6","for_default_groups":true,"names_parent":true,"for_other_groups":false}
f7634bca-b39b-4249-a50b-7941822fe78e		{"id":"f7634bca-b39b-4249-a50b-7941822fe78e","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"0d885cae-39cd-4356-b913-ff7095275f15"},"direction":"ingress","ethertype":"IPv4","protocol":"icmp","port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null,"names_parent":false,"for_default_groups":false,"for_other_groups":true}
\.
COPY public.default_statefulness (id, project, document) FROM stdin;
dec0233b-ee1f-401e-a14f-bfd126a21bfa	0123456789abcdef0123456789abcdef	{"id":"dec0233b-ee1f-401e-a14f-bfd126a21bfa","standard":{"project":"0123456789abcdef0123456789abcdef","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"1b665b46-903f-4854-b2cd-34ce87285c76"},"stateful":false}
\.
COPY public.estates (id, project, document) FROM stdin;
\.
COPY public.flavors (id, project, document) FROM stdin;
83e8e936-c8ca-457f-b2c9-6751a7e3bc98	00000000000000000000000000000000	{"id":"83e8e936-c8ca-457f-b2c9-6751a7e3bc98","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"f6e17e64-c5e6-42f6-a3fa-c22ef43a08ad"},"name":"plain","service_type":"L3_ROUTER_NAT","enabled":true,"profiles":["e6343a1e-fe0e-42f5-9963-31819a086ac5"]}
\.
COPY public.floatingips (id, project, document) FROM stdin;
b1064ea4-76a1-40a4-8b93-8b4878772bdd	00000000000000000000000000000000	{"id":"b1064ea4-76a1-40a4-8b93-8b4878772bdd","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"28696250-17ae-4b6d-ad93-9a85b733eb73"},"network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","holder":"3beac689-265a-462e-bcf9-5e2da789b518","address":"203.0.113.3","association":{"port":"7c811e5c-4817-4124-a7df-7769649e6bfb","address":"10.0.0.2","router":"bc4a4071-2b02-4366-b784-21529a0db14d"},"dns_name":"","dns_domain":""}
ff9819e5-96f6-4e37-ad7c-638a4b453f5d	00000000000000000000000000000000	{"id":"ff9819e5-96f6-4e37-ad7c-638a4b453f5d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"a31e8787-6227-4457-b881-77429f10e118"},"network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","holder":"17736759-0f00-4bd6-a857-bbec9215ab4c","address":"203.0.113.4","association":null,"dns_name":"","dns_domain":"","forwarder":"bc4a4071-2b02-4366-b784-21529a0db14d"}
\.
COPY public.head (only_row, store, format, sequence, commit_id, epoch, token_key, halted) FROM stdin;
1	4f014d7d-f548-4af8-a0a3-de96181294f7	2	43	83852e40-3c32-45ed-9707-1f87bdd76848	1	0589c7ec814f05365b7cf2703644e99eb27bbbac1d4351eedc07aa437277bf2e	\N
\.
COPY public.logs (id, project, document) FROM stdin;
23b65efe-74d9-46ee-9c91-acc4c4ec0686	00000000000000000000000000000000	{"id":"23b65efe-74d9-46ee-9c91-acc4c4ec0686","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"bbcb86ed-8704-4524-9801-51ab64e1d5bc"},"name":"","enabled":true,"event":"ALL","group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","port":null,"by_admin":true}
\.
COPY public.memos (id, project, document) FROM stdin;
f0633692-0752-8b04-a1fe-ebd0ec9a781c	00000000000000000000000000000000	{"expires":1798646215,"fingerprint":"NTBMQA7PgU9nWIj3ruXeJULoUJ5hsqGPjsGqAZ+92Bw=","keys":["network/1faeec36-f400-4627-b6ba-f62fe32c05c1","security_group/57838605-03e4-4c28-8da7-6f55dd6e71e0","security_group_rule/1072a372-dfa0-45bf-bfe6-cd5572ee3370","security_group_rule/5f405a68-1e80-48da-b241-1f66974eee88","security_group_rule/887407fc-c8ab-43b3-9fe8-76517d0215d6","security_group_rule/8fec23a9-4115-4977-b106-da1beb7a9a56","segment/2e09a28a-0483-4877-9d37-edc6ff7b816e"],"reply":"{\\"network\\":{\\"id\\":\\"1faeec36-f400-4627-b6ba-f62fe32c05c1\\",\\"name\\":\\"once\\",\\"admin_state_up\\":true,\\"status\\":\\"ACTIVE\\",\\"shared\\":false,\\"router:external\\":false,\\"port_security_enabled\\":true,\\"mtu\\":1442,\\"dns_domain\\":\\"\\",\\"subnets\\":[],\\"qos_policy_id\\":null,\\"vlan_transparent\\":false,\\"qinq\\":false,\\"availability_zone_hints\\":[],\\"availability_zones\\":[],\\"ipv4_address_scope\\":null,\\"ipv6_address_scope\\":null,\\"l2_adjacency\\":true,\\"provider:network_type\\":\\"geneve\\",\\"provider:physical_network\\":null,\\"provider:segmentation_id\\":1,\\"description\\":\\"\\",\\"project_id\\":\\"00000000000000000000000000000000\\",\\"tenant_id\\":\\"00000000000000000000000000000000\\",\\"tags\\":[],\\"created_at\\":\\"2026-12-29T15:56:55Z\\",\\"updated_at\\":\\"2026-12-29T15:56:55Z\\",\\"revision_number\\":1}}"}
\.
COPY public.networks (id, project, document) FROM stdin;
1faeec36-f400-4627-b6ba-f62fe32c05c1	00000000000000000000000000000000	{"id":"1faeec36-f400-4627-b6ba-f62fe32c05c1","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"name":"once","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1442,"dns_domain":""}
51831c87-2bd0-4242-a910-1b586e3537e4	00000000000000000000000000000000	{"id":"51831c87-2bd0-4242-a910-1b586e3537e4","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"64ac1689-c26c-472b-a1fa-b193a21e5602"},"name":"public","admin_state_up":true,"external":true,"port_security_enabled":true,"mtu":1500,"dns_domain":""}
de2be54a-0986-4b6a-acd1-4e276212cad9	00000000000000000000000000000000	{"id":"de2be54a-0986-4b6a-acd1-4e276212cad9","standard":{"project":"00000000000000000000000000000000","description":"","tags":["a"],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":3,"request":"09dd95d4-045b-44fe-b1a5-125058509a6a"},"name":"blå 'net' \\"one\\"","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1442,"dns_domain":"example.org."}
241f5f15-64d8-4f6f-aa65-49a8bcb12081	00000000000000000000000000000000	{"id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"550a35b3-2095-4d5e-88b4-04bdeb36a41d"},"name":"","admin_state_up":true,"external":false,"port_security_enabled":true,"mtu":1500,"dns_domain":""}
\.
COPY public.outbox ("position", event) FROM stdin;
1	{"name":"network-changed","port":"7c811e5c-4817-4124-a7df-7769649e6bfb","raised_at":"2026-12-29T15:56:55Z","request":"28696250-17ae-4b6d-ad93-9a85b733eb73","server":"5e2e5bd0-8a0a-48cc-9d12-2bd8e9caaad4"}
2	{"name":"network-vif-plugged","port":"7c811e5c-4817-4124-a7df-7769649e6bfb","raised_at":"2026-12-29T15:56:55Z","request":"9a36c502-3601-4dfa-b85b-6ac29c5883b1","server":"5e2e5bd0-8a0a-48cc-9d12-2bd8e9caaad4"}
\.
COPY public.port_forwardings (id, project, document) FROM stdin;
17a2fbd3-6047-461d-baf4-933ec2db0f8c	00000000000000000000000000000000	{"id":"17a2fbd3-6047-461d-baf4-933ec2db0f8c","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"a31e8787-6227-4457-b881-77429f10e118"},"floating_ip":"ff9819e5-96f6-4e37-ad7c-638a4b453f5d","protocol":"tcp","external":{"first":2222,"last":2222},"port":"7e692155-c01c-4f40-abe0-86e4b287244e","address":"10.0.0.50","internal":{"first":22,"last":22}}
\.
COPY public.ports (id, project, document) FROM stdin;
96738aa8-e22d-4bf1-a268-713599eb7904		{"id":"96738aa8-e22d-4bf1-a268-713599eb7904","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"782de3c2-cf68-4196-aaba-34625043629a"},"name":"","network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","mac":"fa:16:3e:9c:63:a8","fixed_ips":[{"ip_address":"203.0.113.2","subnet_id":"d3ac2902-018f-407e-9d0e-2c492a2e90a9"}],"admin_state_up":true,"status":"ACTIVE","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_gateway","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"gateway":"bc4a4071-2b02-4366-b784-21529a0db14d"}}
567d02c2-5475-4f3c-80e7-b44331dc338f	00000000000000000000000000000000	{"id":"567d02c2-5475-4f3c-80e7-b44331dc338f","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"f508c598-2999-4e55-9b3b-ee9e8834a412"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:c0:d6:9a","fixed_ips":[{"ip_address":"10.0.0.1","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"}],"admin_state_up":true,"status":"ACTIVE","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_interface","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"interface":"bc4a4071-2b02-4366-b784-21529a0db14d"}}
530dfa3b-6c7e-406f-a039-1b1faa94ee62	00000000000000000000000000000000	{"id":"530dfa3b-6c7e-406f-a039-1b1faa94ee62","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"b199d7ed-dcc0-4e99-a5b7-733517187147"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:f6:a6:6c","fixed_ips":[{"ip_address":"fd00::","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"ACTIVE","device_id":"bc4a4071-2b02-4366-b784-21529a0db14d","device_owner":"network:router_interface","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"interface":"bc4a4071-2b02-4366-b784-21529a0db14d"}}
3beac689-265a-462e-bcf9-5e2da789b518		{"id":"3beac689-265a-462e-bcf9-5e2da789b518","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"28696250-17ae-4b6d-ad93-9a85b733eb73"},"name":"","network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","mac":"fa:16:3e:2c:37:59","fixed_ips":[{"ip_address":"203.0.113.3","subnet_id":"d3ac2902-018f-407e-9d0e-2c492a2e90a9"}],"admin_state_up":true,"status":"N/A","device_id":"b1064ea4-76a1-40a4-8b93-8b4878772bdd","device_owner":"network:floatingip","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"floating":"b1064ea4-76a1-40a4-8b93-8b4878772bdd"}}
7c811e5c-4817-4124-a7df-7769649e6bfb	00000000000000000000000000000000	{"id":"7c811e5c-4817-4124-a7df-7769649e6bfb","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"9a36c502-3601-4dfa-b85b-6ac29c5883b1"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:87:a1:37","fixed_ips":[{"ip_address":"10.0.0.2","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"},{"ip_address":"fd00::f816:3eff:fe87:a137","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"ACTIVE","device_id":"5e2e5bd0-8a0a-48cc-9d12-2bd8e9caaad4","device_owner":"compute:nova","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"dev-host","vnic_type":"normal","profile":{},"vif_type":"ovs","vif_details":{"bound_drivers":{"0":"ovn"},"bridge_name":"br-int","connectivity":"l2","datapath_type":"system","ovs_create_tap":true,"port_filter":true}},"inactive_bindings":[],"security_groups":["5fd19dca-0cc1-478e-864f-5b3471fc31cc"],"address_pairs":[],"dns_name":"web","unaddressed":false,"duty":null,"qos_policy":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96"}
7e692155-c01c-4f40-abe0-86e4b287244e	00000000000000000000000000000000	{"id":"7e692155-c01c-4f40-abe0-86e4b287244e","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"03a6d3c1-0a78-4b3e-ad20-52eb1657feaa"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:32:6b:b0","fixed_ips":[{"ip_address":"10.0.0.50","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"},{"ip_address":"fd00::f816:3eff:fe32:6bb0","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"DOWN","device_id":"","device_owner":"","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":["57838605-03e4-4c28-8da7-6f55dd6e71e0"],"address_pairs":[{"ip_address":"10.0.0.200","mac_address":"fa:16:3e:32:6b:b0"}],"dns_name":"","unaddressed":false,"duty":null}
17736759-0f00-4bd6-a857-bbec9215ab4c		{"id":"17736759-0f00-4bd6-a857-bbec9215ab4c","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"183a5f06-8c38-456d-826f-400de03ce013"},"name":"","network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","mac":"fa:16:3e:79:8f:ee","fixed_ips":[{"ip_address":"203.0.113.4","subnet_id":"d3ac2902-018f-407e-9d0e-2c492a2e90a9"}],"admin_state_up":true,"status":"N/A","device_id":"ff9819e5-96f6-4e37-ad7c-638a4b453f5d","device_owner":"network:floatingip","port_security_enabled":false,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":[],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":{"floating":"ff9819e5-96f6-4e37-ad7c-638a4b453f5d"}}
ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7	00000000000000000000000000000000	{"id":"ac2a101a-9a94-4eac-86e0-e0a10f8e5fe7","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"93036014-e1f4-4a82-8d6d-091c27bc469d"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","mac":"fa:16:3e:a1:9e:fc","fixed_ips":[{"ip_address":"10.0.0.3","subnet_id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7"},{"ip_address":"fd00::f816:3eff:fea1:9efc","subnet_id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924"}],"admin_state_up":true,"status":"DOWN","device_id":"","device_owner":"trunk:subport","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{"parent_name":"f210a41c-4a5a-490e-8fd0-1d627301923a","tag":5},"vif_type":"ovs","vif_details":{}},"inactive_bindings":[],"security_groups":["57838605-03e4-4c28-8da7-6f55dd6e71e0"],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":null,"trunking":{"subport":{"trunk":"e20510f9-12d4-4ad9-a99b-e7dac586fd3a","vlan":5}}}
f210a41c-4a5a-490e-8fd0-1d627301923a	00000000000000000000000000000000	{"id":"f210a41c-4a5a-490e-8fd0-1d627301923a","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"93036014-e1f4-4a82-8d6d-091c27bc469d"},"name":"","network_id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","mac":"fa:16:3e:c3:1c:76","fixed_ips":[],"admin_state_up":true,"status":"DOWN","device_id":"","device_owner":"","port_security_enabled":true,"dhcp_options":[],"binding":{"host":"","vnic_type":"normal","profile":{},"vif_type":"unbound","vif_details":{}},"inactive_bindings":[],"security_groups":["57838605-03e4-4c28-8da7-6f55dd6e71e0"],"address_pairs":[],"dns_name":"","unaddressed":false,"duty":null,"trunking":{"parent":"e20510f9-12d4-4ad9-a99b-e7dac586fd3a"}}
\.
COPY public.projects (id, project, document) FROM stdin;
8bfbc942-b17a-474c-8d83-3ce54641b022		{"id":"8bfbc942-b17a-474c-8d83-3ce54641b022","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:54Z","updated_at":"2026-12-29T15:56:54Z","revision":1},"name":"red"}
\.
COPY public.qos_policies (id, project, document) FROM stdin;
94682fbe-9a17-4e59-9f4d-cfc23e12fd96	00000000000000000000000000000000	{"id":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":2,"request":"6f05ce83-cf87-4427-9a05-3d88551f86b7"},"name":"slow","is_default":false}
\.
COPY public.qos_rules (id, project, document) FROM stdin;
ef5f6b58-bde8-4f36-8d3d-cba80cf63356	00000000000000000000000000000000	{"id":"ef5f6b58-bde8-4f36-8d3d-cba80cf63356","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"7cfc9500-f9c2-49c0-9b73-ad7905b145e2"},"policy":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96","rule_type":"bandwidth_limit","direction":"egress","value":1000,"burst":0}
908560ed-abf4-4d85-9580-bb02f76740c8	00000000000000000000000000000000	{"id":"908560ed-abf4-4d85-9580-bb02f76740c8","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"6f05ce83-cf87-4427-9a05-3d88551f86b7"},"policy":"94682fbe-9a17-4e59-9f4d-cfc23e12fd96","rule_type":"dscp_marking","direction":"egress","value":8,"burst":0}
\.
COPY public.quotas (id, project, document) FROM stdin;
9cd446e6-e7ce-5b1b-9317-0545834417b8	0123456789abcdef0123456789abcdef	{"id":"9cd446e6-e7ce-5b1b-9317-0545834417b8","standard":{"project":"0123456789abcdef0123456789abcdef","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"4bd53fe4-afe3-4a82-be72-071721ab893c"},"limits":{"port":7}}
\.
COPY public.rbac_policies (id, project, document) FROM stdin;
73a26231-0774-458f-b63e-d0f4e7c3e70f	00000000000000000000000000000000	{"id":"73a26231-0774-458f-b63e-d0f4e7c3e70f","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"02e06331-fc8b-4fb9-8c98-8d41cf1aac22"},"object_type":"network","object":"51831c87-2bd0-4242-a910-1b586e3537e4","access":"access_as_external","target":"*"}
01b22ef5-cdef-4082-a224-ad43908c7fb3	00000000000000000000000000000000	{"id":"01b22ef5-cdef-4082-a224-ad43908c7fb3","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"ed18000c-267a-4b8a-adf6-f4efc3e5da56"},"object_type":"network","object":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","access":"access_as_shared","target":"0123456789abcdef0123456789abcdef"}
\.
COPY public.routers (id, project, document) FROM stdin;
bc4a4071-2b02-4366-b784-21529a0db14d	00000000000000000000000000000000	{"id":"bc4a4071-2b02-4366-b784-21529a0db14d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":4,"request":"dba0eba5-147e-4a43-9515-ce780708201b"},"name":"edge","admin_state_up":true,"gateway":{"port":"96738aa8-e22d-4bf1-a268-713599eb7904","enable_snat":true,"chassis":["5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01"]},"routes":[{"destination":"10.9.0.0/24","nexthop":"10.0.0.9"}],"zone_hints":[]}
\.
COPY public.security_group_rules (id, project, document) FROM stdin;
1072a372-dfa0-45bf-bfe6-cd5572ee3370	00000000000000000000000000000000	{"id":"1072a372-dfa0-45bf-bfe6-cd5572ee3370","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"group":"57838605-03e4-4c28-8da7-6f55dd6e71e0","direction":"egress","ethertype":"IPv4","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null}
5f405a68-1e80-48da-b241-1f66974eee88	00000000000000000000000000000000	{"id":"5f405a68-1e80-48da-b241-1f66974eee88","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"group":"57838605-03e4-4c28-8da7-6f55dd6e71e0","direction":"ingress","ethertype":"IPv4","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":"57838605-03e4-4c28-8da7-6f55dd6e71e0"}
887407fc-c8ab-43b3-9fe8-76517d0215d6	00000000000000000000000000000000	{"id":"887407fc-c8ab-43b3-9fe8-76517d0215d6","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"group":"57838605-03e4-4c28-8da7-6f55dd6e71e0","direction":"egress","ethertype":"IPv6","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null}
8fec23a9-4115-4977-b106-da1beb7a9a56	00000000000000000000000000000000	{"id":"8fec23a9-4115-4977-b106-da1beb7a9a56","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"group":"57838605-03e4-4c28-8da7-6f55dd6e71e0","direction":"ingress","ethertype":"IPv6","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":"57838605-03e4-4c28-8da7-6f55dd6e71e0"}
68d82f5f-bbd3-4cdb-a5e1-c34da36b9227	00000000000000000000000000000000	{"id":"68d82f5f-bbd3-4cdb-a5e1-c34da36b9227","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"4cafa8f9-d873-4584-be48-d2e3363dd82d"},"group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","direction":"egress","ethertype":"IPv4","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null}
ea200bfe-a934-4330-a908-a21c7a24d207	00000000000000000000000000000000	{"id":"ea200bfe-a934-4330-a908-a21c7a24d207","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"4cafa8f9-d873-4584-be48-d2e3363dd82d"},"group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","direction":"egress","ethertype":"IPv6","protocol":null,"port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null}
04b5f4a5-178a-4f62-a0d2-015b4387242a	00000000000000000000000000000000	{"id":"04b5f4a5-178a-4f62-a0d2-015b4387242a","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"a95f819c-39ea-439f-a83f-9e53e714b0e8"},"group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","direction":"ingress","ethertype":"IPv4","protocol":"tcp","port_min":null,"port_max":null,"remote_prefix":null,"remote_group":null,"remote_addresses":"4b17575c-568b-4f52-aa47-725a3d9325d7"}
6184f347-a538-4e74-a2b6-01cfca04803d	00000000000000000000000000000000	{"id":"6184f347-a538-4e74-a2b6-01cfca04803d","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"845e2927-8b49-4e75-86a5-a7d78e47e51d"},"group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","direction":"ingress","ethertype":"IPv4","protocol":"tcp","port_min":80,"port_max":81,"remote_prefix":null,"remote_group":"5fd19dca-0cc1-478e-864f-5b3471fc31cc"}
\.
COPY public.security_groups (id, project, document) FROM stdin;
57838605-03e4-4c28-8da7-6f55dd6e71e0	00000000000000000000000000000000	{"id":"57838605-03e4-4c28-8da7-6f55dd6e71e0","standard":{"project":"00000000000000000000000000000000","description":"Default security group","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"name":"default","stateful":true,"is_default":true}
5fd19dca-0cc1-478e-864f-5b3471fc31cc	00000000000000000000000000000000	{"id":"5fd19dca-0cc1-478e-864f-5b3471fc31cc","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":3,"request":"845e2927-8b49-4e75-86a5-a7d78e47e51d"},"name":"web","stateful":true,"is_default":false}
\.
COPY public.segments (id, project, document) FROM stdin;
2e09a28a-0483-4877-9d37-edc6ff7b816e	00000000000000000000000000000000	{"id":"2e09a28a-0483-4877-9d37-edc6ff7b816e","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"833fd4dd-6efb-4666-939e-098f5a94d9dc"},"name":null,"network_id":"1faeec36-f400-4627-b6ba-f62fe32c05c1","position":0,"network_type":"geneve","physical_network":null,"segmentation_id":1}
8f9f502f-4afd-412a-9c68-664ff6293c6c	00000000000000000000000000000000	{"id":"8f9f502f-4afd-412a-9c68-664ff6293c6c","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"02e06331-fc8b-4fb9-8c98-8d41cf1aac22"},"name":null,"network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","position":0,"network_type":"flat","physical_network":"physnet1","segmentation_id":null}
988bdc1d-7350-4b17-b54c-5f391721eed0	00000000000000000000000000000000	{"id":"988bdc1d-7350-4b17-b54c-5f391721eed0","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"965e8dab-cb6c-4705-82a3-878921a81238"},"name":null,"network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","position":0,"network_type":"geneve","physical_network":null,"segmentation_id":2}
a3cf2f84-3c47-4d18-9f0b-05009ef62e7b	00000000000000000000000000000000	{"id":"a3cf2f84-3c47-4d18-9f0b-05009ef62e7b","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"caade9f0-9a21-492e-8f0e-e0633b9f6051"},"name":null,"network_id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","position":0,"network_type":"vlan","physical_network":"physnet1","segmentation_id":1000}
7c40b986-a17a-471b-a9e9-501a78870edb	00000000000000000000000000000000	{"id":"7c40b986-a17a-471b-a9e9-501a78870edb","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"550a35b3-2095-4d5e-88b4-04bdeb36a41d"},"name":null,"network_id":"241f5f15-64d8-4f6f-aa65-49a8bcb12081","position":1,"network_type":"vlan","physical_network":"physnet2","segmentation_id":7}
\.
COPY public.service_profiles (id, project, document) FROM stdin;
e6343a1e-fe0e-42f5-9963-31819a086ac5	00000000000000000000000000000000	{"id":"e6343a1e-fe0e-42f5-9963-31819a086ac5","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"e7ecbd5f-a50b-4850-a14a-74a89ebc1dd0"},"driver":"","metainfo":"text","enabled":true}
\.
COPY public.subnetpools (id, project, document) FROM stdin;
005412b4-cb9d-4061-8bbd-4cc83807019f	00000000000000000000000000000000	{"id":"005412b4-cb9d-4061-8bbd-4cc83807019f","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"f0c1425f-5c79-4f40-a23a-a266e0ac770a"},"name":"pool","prefixes":["fd00::/48"],"family":6,"min_prefixlen":64,"default_prefixlen":64,"max_prefixlen":128,"default_quota":null,"is_default":false,"scope":"7a36fba2-7d64-4647-903d-91fcbf7c3a90"}
\.
COPY public.subnets (id, project, document) FROM stdin;
d3ac2902-018f-407e-9d0e-2c492a2e90a9	00000000000000000000000000000000	{"id":"d3ac2902-018f-407e-9d0e-2c492a2e90a9","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"64ac1689-c26c-472b-a1fa-b193a21e5602"},"name":"","network_id":"51831c87-2bd0-4242-a910-1b586e3537e4","cidr":"203.0.113.0/24","gateway_ip":"203.0.113.1","allocation_pools":[{"start":"203.0.113.2","end":"203.0.113.254"}],"enable_dhcp":false,"dns_nameservers":[],"host_routes":[],"ipv6_address_mode":null,"ipv6_ra_mode":null,"pool":null}
2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7	00000000000000000000000000000000	{"id":"2c4bc6e6-ea0b-4ba1-93d6-698c1b0b90a7","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"fcb1e596-f7ff-4572-9b5c-9ce0ae5631bd"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","cidr":"10.0.0.0/24","gateway_ip":"10.0.0.1","allocation_pools":[{"start":"10.0.0.2","end":"10.0.0.254"}],"enable_dhcp":true,"dns_nameservers":["198.51.100.53"],"host_routes":[],"ipv6_address_mode":null,"ipv6_ra_mode":null,"pool":null}
5a48202d-72dc-41d2-b61e-c6ab0cdcf924	00000000000000000000000000000000	{"id":"5a48202d-72dc-41d2-b61e-c6ab0cdcf924","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":0,"request":"09dd95d4-045b-44fe-b1a5-125058509a6a"},"name":"","network_id":"de2be54a-0986-4b6a-acd1-4e276212cad9","cidr":"fd00::/64","gateway_ip":"fd00::","allocation_pools":[{"start":"fd00::1","end":"fd00::ffff:ffff:ffff:ffff"}],"enable_dhcp":true,"dns_nameservers":[],"host_routes":[],"ipv6_address_mode":"slaac","ipv6_ra_mode":"slaac","pool":"005412b4-cb9d-4061-8bbd-4cc83807019f"}
\.
COPY public.trunks (id, project, document) FROM stdin;
e20510f9-12d4-4ad9-a99b-e7dac586fd3a	00000000000000000000000000000000	{"id":"e20510f9-12d4-4ad9-a99b-e7dac586fd3a","standard":{"project":"00000000000000000000000000000000","description":"","tags":[],"created_at":"2026-12-29T15:56:55Z","updated_at":"2026-12-29T15:56:55Z","revision":1,"request":"93036014-e1f4-4a82-8d6d-091c27bc469d"},"name":"","admin_state_up":true,"parent":"f210a41c-4a5a-490e-8fd0-1d627301923a","is_down":false}
\.
COPY public.users (id, project, document) FROM stdin;
ee3de9c7-198b-4a50-8b14-0ebb6ff33178		{"id":"ee3de9c7-198b-4a50-8b14-0ebb6ff33178","standard":{"project":"","description":"","tags":[],"created_at":"2026-12-29T15:56:54Z","updated_at":"2026-12-29T15:56:54Z","revision":1},"name":"alice","password_hash":"$argon2id$v=19$m=19456,t=2,p=1$+zsTy8OXAMlaWuqsv3pIDQ$7OKeuWTJihGEpzhILwMHg34AclPrh/2S4KuFfkRM0q0","generation":0,"roles":{"8bfbc942-b17a-474c-8d83-3ce54641b022":["member"]}}
\.
COPY public.worker (only_row, server, beats, blocked) FROM stdin;
1	controller pid 21878	5	f
\.
SELECT pg_catalog.setval('public.outbox_position_seq', 2, true);
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.address_groups
    ADD CONSTRAINT address_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.address_scopes
    ADD CONSTRAINT address_scopes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (sequence);
ALTER TABLE ONLY public.default_security_group_rules
    ADD CONSTRAINT default_security_group_rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.default_statefulness
    ADD CONSTRAINT default_statefulness_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.estates
    ADD CONSTRAINT estates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.flavors
    ADD CONSTRAINT flavors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.floatingips
    ADD CONSTRAINT floatingips_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.head
    ADD CONSTRAINT head_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.memos
    ADD CONSTRAINT memos_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.networks
    ADD CONSTRAINT networks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.port_forwardings
    ADD CONSTRAINT port_forwardings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ports
    ADD CONSTRAINT ports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.qos_policies
    ADD CONSTRAINT qos_policies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.qos_rules
    ADD CONSTRAINT qos_rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.quotas
    ADD CONSTRAINT quotas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rbac_policies
    ADD CONSTRAINT rbac_policies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.routers
    ADD CONSTRAINT routers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.security_group_rules
    ADD CONSTRAINT security_group_rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.security_groups
    ADD CONSTRAINT security_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.service_profiles
    ADD CONSTRAINT service_profiles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subnetpools
    ADD CONSTRAINT subnetpools_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.subnets
    ADD CONSTRAINT subnets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.trunks
    ADD CONSTRAINT trunks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (only_row);
CREATE INDEX memos_by_expiry ON public.memos USING btree (((((document)::json ->> 'expires'::text))::bigint));
