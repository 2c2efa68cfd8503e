greeting: Hello
image: public.ecr.aws/docker/library/busybox:1.36
replicas: 1
