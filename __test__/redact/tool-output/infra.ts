export default String.raw`
§tfvars region      = "eu-west-1"
db_password = "!{wild}"
§tf-state     "min_special": 0,
    "override_special": null,
    "bcrypt_hash": "$2a$10$@{c53}",
    "result": "!{wild}",
    "special": true
§tf-rc credentials "app.terraform.io" {
  token = "!{tfc}"
}
§tf-var terraform apply -auto-approve -var 'admin_password=!{hum}'
§tf-env export TF_VAR_datadog_app_key=!{h40}
§tf-output   "redis_auth": {
    "sensitive": true,
    "type": "string",
    "value": "!{a32}"
  }
§tf-plan       ~ variables = {
          ~ "WEBHOOK_SECRET" = "!{h32}" -> "!{h32}"
        }
§tf-default variable "grafana_password" {
  type    = string
  default = "!{hum}"
}
§tf-raw $ terraform output -raw db_password
!{pw}
§pulumi-set pulumi config set --secret dbPassword '!{pw}'
§pulumi-phrase export PULUMI_CONFIG_PASSPHRASE="!{phrase}"
§pulumi-show KEY             VALUE
aws:region      us-east-2
shop:apiToken   !{a40}
§docker-login docker login -u acmeci -p !{docker}
§docker-config {"auths":{"registry.acme.io":{"auth":"!{basic}"}}}
§docker-run docker run -d -e POSTGRES_PASSWORD=!{soft} -p 5432:5432 postgres:16
§docker-inspect "Env": [
    "MYSQL_ROOT_PASSWORD=!{pw}",
    "GOSU_VERSION=1.17"
],
§docker-arg #8 [build 3/6] RUN |1 NPM_TOKEN=!{npm} /bin/sh -c npm ci
§dockerfile FROM python:3.12-slim
ENV API_SECRET !{h40}
§compose-map   broker:
    image: rabbitmq:3
    environment:
      RABBITMQ_DEFAULT_PASS: !{soft}
§compose-redis     command: redis-server --appendonly yes --requirepass !{a24}
§compose-neo     environment:
      - NEO4J_AUTH=neo4j/!{soft}
§compose-default       DB_PASSWORD: $\{DB_PASSWORD:-!{a20}}
§swarm docker swarm join --token SWMTKN-1-@{l50}-!{l25} @{ip}:2377
§k8s-secret apiVersion: v1
data:
  password: !{pw64}
  username: YWRtaW4=
kind: Secret
§k8s-literal kubectl create secret generic api --from-literal=signing-key=!{h48}
§k8s-env         - name: SMTP_PASSWORD
          value: "!{hum}"
§k8s-describe     Environment:
      LOG_LEVEL:      info
      CLIENT_SECRET:  !{a32}
§kubeconfig users:
- name: admin
  user:
    token: !{jwt}
§kubeadm kubeadm join @{ip}:6443 --token @{l6}.!{l16} --discovery-token-ca-cert-hash sha256:@{h64}
§k8s-decode $ kubectl get secret grafana -o jsonpath='{.data.admin-password}' | base64 -d
!{a40}
§helm-set helm install db bitnami/postgresql --set auth.postgresPassword=!{a16},auth.database=shop
§helm-values USER-SUPPLIED VALUES:
grafana:
  adminPassword: !{dash}
§ansible-host web1 ansible_host=@{ip} ansible_user=ops ansible_become_pass=!{hum}
§wireguard [Interface]
Address = 10.8.0.2/32
PrivateKey = !{b32}
§ssh-key -----BEGIN OPENSSH @{priv}-----
!{body}
-----END OPENSSH @{priv}-----
§sshpass sshpass -p '!{hum}' ssh ops@bastion.acme.io
§tailscale sudo tailscale up --authkey=!{tailscale} --ssh
§tf-plan-masked   # aws_db_instance.main will be created
  + resource "aws_db_instance" "main" {
      + engine                      = "postgres"
      + kms_key_id                  = (known after apply)
      + manage_master_user_password = false
      + password                    = (sensitive value)
      + username                    = "app"
Plan: 1 to add, 0 to change, 0 to destroy.
§tf-refresh random_password.db: Refreshing state... [id=none]
×6 aws_subnet.@{word}: Refreshing state... [id=subnet-0@{h16}]
aws_kms_key.logs: Refreshing state... [id=@{uuid}]
§tf-lock provider "registry.terraform.io/hashicorp/aws" {
  version = "5.62.0"
  hashes = [
    "h1:@{b32}",
×9     "zh:@{h64}",
§tf-source resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = random_password.db.result
}
  master_password = var.db_password
  key_name        = "deployer-2026"
  http_tokens     = "required"
§tf-backend   backend "s3" {
    bucket = "acme-tfstate"
    key    = "prod/network/terraform.tfstate"
    encrypt = true
§tf-lock-error Error: Error acquiring the state lock
Lock Info:
  ID:        @{uuid}
  Operation: OperationTypeApply
  Who:       runner@fv-az@{n}
§pulumi-up Updating (prod)
 +   random:index:RandomPassword  db-pass  created (0.31s)
 +   aws:secretsmanager:Secret    api-key  created (1s)
Outputs:
    dbPassword: [secret]
    bucketName: "assets-@{h7}"
§docker-pull 16: Pulling from library/postgres
×9 @{h12}: Pull complete
Digest: sha256:@{h64}
Status: Downloaded newer image for postgres:16
§docker-ps CONTAINER ID   IMAGE          STATUS       NAMES
×7 @{h12}   acme/api:@{h7}   Up 2 hours   shop-@{word}-1
§docker-layers "Layers": [
×8     "sha256:@{h64}",
§docker-warning WARNING! Using --password via the CLI is insecure. Use --password-stdin.
WARNING! Your password will be stored unencrypted in /root/.docker/config.json.
Login Succeeded
§compose-refs     environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/db_password
      API_TOKEN: $\{API_TOKEN}
      POSTGRES_HOST_AUTH_METHOD: scram-sha-256
    secrets:
      - db_password
§pods NAME                      READY   STATUS    RESTARTS   AGE
×9 @{word}-@{h9}-@{l5}   1/1     Running   0          @{n}m
§k8s-secrets NAME                         TYPE                 DATA   AGE
db-credentials               Opaque               2      41d
sh.helm.release.v1.api.v12   helm.sh/release.v1   1      3h
shop-tls                     kubernetes.io/tls    2      12d
§k8s-ref         - name: DB_PASSWORD
          valueFrom:
            secretKeyRef:
              name: db-credentials
              key: password
      automountServiceAccountToken: false
      imagePullSecrets:
        - name: regcred
§k8s-describe-secret Type:  Opaque
Data
====
password:  24 bytes
token:     64 bytes
§k8s-pod     Container ID:   containerd://@{h64}
    Image ID:       ghcr.io/acme/api@sha256:@{h64}
      API_KEY:  <set to the key 'api-key' in secret 'api'>  Optional: false
      /var/run/secrets/kubernetes.io/serviceaccount from kube-api-access-@{l5} (ro)
§helm-template   annotations:
    checksum/secret: @{h64}
data:
  password: {{ .Values.auth.password | b64enc | quote }}
  existingSecret: ""
§ssh-debug debug1: Server host key: ssh-ed25519 SHA256:@{a43}
debug1: Authentications that can continue: publickey,password
debug1: Next authentication method: publickey
debug1: Trying private key: /home/dana/.ssh/id_ecdsa
git@github.com: Permission denied (publickey).
§authorized-keys
×4 ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI@{a43} @{word}@laptop
§wg-show interface: wg0
  public key: @{b32}
  private key: (hidden)
  listening port: 51820
peer: @{b32}
§cloud-init chpasswd:
  users:
    - {name: ops, password: "!{hum}", type: text}
§restic RESTIC_REPOSITORY=s3:s3.amazonaws.com/acme-backups
RESTIC_PASSWORD=!{dash}
§k8s-meta metadata:
  creationTimestamp: "@{t}"
  generateName: api-@{h9}-
  labels:
    app.kubernetes.io/name: api
    pod-template-hash: @{h9}
  namespace: shop
  resourceVersion: "@{d8}"
  uid: @{uuid}
§k8s-events Events:
  Normal   Scheduled    2m   default-scheduler  Successfully assigned shop/api-0 to node-3
  Normal   Pulling      2m   kubelet  Pulling image "ghcr.io/acme/api:@{h7}"
  Warning  Failed       1m   kubelet  Error: secret "api-credentials" not found
  Warning  FailedMount  40s  kubelet  MountVolume.SetUp failed for volume "tls"
  Warning  BackOff      10s  kubelet  Back-off restarting failed container
§k8s-node System Info:
  Machine ID:                 @{h32}
  System UUID:                @{uuid}
  Boot ID:                    @{uuid}
  Kernel Version:             6.1.102
  Container Runtime Version:  containerd://1.7.20
  Kubelet Version:            v1.30.4-eks-@{h7}
§kubeconfig-view clusters:
- cluster:
    certificate-authority-data: DATA+OMITTED
    server: https://@{H32}.gr7.eu-west-1.eks.amazonaws.com
current-context: prod
    client-key-data: DATA+OMITTED
    token: REDACTED
§ingress kind: Ingress
spec:
  ingressClassName: nginx
  tls:
    - hosts: [shop.acme.io]
      secretName: shop-tls
  rules:
    - host: shop.acme.io
§tolerations       tolerations:
        - key: node.kubernetes.io/not-ready
          operator: Exists
          effect: NoExecute
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
§helm-notes Release "db" has been upgraded. Happy Helming!
NAMESPACE: shop
STATUS: deployed
REVISION: 4
NOTES:
To get the password for "postgres" run:
    export POSTGRES_PASSWORD=$(kubectl get secret db -o jsonpath="{.data.postgres-password}" | base64 -d)
§buildkit #1 [internal] load build definition from Dockerfile
#2 [auth] library/node:pull token for registry-1.docker.io
#5 [1/6] FROM docker.io/library/node:22-slim@sha256:@{h64}
#7 [3/6] COPY package.json package-lock.json ./
#7 CACHED
#8 [4/6] RUN --mount=type=secret,id=npmrc,target=/root/.npmrc npm ci
#8 DONE 21.4s
#11 exporting layers 2.0s done
#11 writing image sha256:@{h64} done
§docker-network     "SandboxID": "@{h64}",
    "SandboxKey": "/var/run/docker/netns/@{h12}",
    "NetworkID": "@{h64}",
    "EndpointID": "@{h64}",
    "Gateway": "172.18.0.1",
    "IPPrefixLen": 16,
    "MacAddress": "02:42:ac:12:00:03"
§ansible PLAY [Configure web servers] ***********************************
TASK [Gathering Facts] *****************************************
ok: [web1]
TASK [db : Set the replication password] ***********************
changed: [web1] => (item=None)
TASK [ssh : Install authorized keys] ***************************
skipping: [web2]
PLAY RECAP *****************************************************
web1 : ok=14 changed=2 unreachable=0 failed=0 skipped=1
§ansible-task - name: Create the application user
  community.postgresql.postgresql_user:
    name: shop
    password: "{{ vault_db_password }}"
    state: present
  no_log: true
  become_user: postgres
§nginx-conf server {
    listen 443 ssl;
    ssl_certificate     /etc/letsencrypt/live/acme.io/fullchain.pem;
    ssl_certificate_key /etc/letsencrypt/live/acme.io/privkey.pem;
    auth_basic          "Restricted";
    auth_basic_user_file /etc/nginx/.htpasswd;
    location / {
        proxy_pass http://127.0.0.1:3000;
        proxy_set_header Authorization $http_authorization;
§sshd-config PermitRootLogin prohibit-password
PasswordAuthentication no
PubkeyAuthentication yes
PermitEmptyPasswords no
HostKey /etc/ssh/ssh_host_ed25519_key
AuthorizedKeysFile .ssh/authorized_keys
UsePAM yes
§systemd ● shop.service - Shop API
     Loaded: loaded (/etc/systemd/system/shop.service; enabled)
     Active: active (running) since Wed 2026-11-04 09:12:44 UTC
 Invocation: @{h32}
   Main PID: @{d5} (node)
     Memory: 142.1M
     CGroup: /system.slice/shop.service
§tf-init Initializing the backend...
Initializing provider plugins...
- Finding hashicorp/random versions matching "~> 3.6"...
- Installing hashicorp/random v3.6.2...
- Installed cloudflare/cloudflare v4.40.0 (self-signed, key ID @{H16})
Terraform has been successfully initialized!
`
