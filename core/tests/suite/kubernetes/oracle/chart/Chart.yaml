apiVersion: v2
name: orders
version: 1.2.3+build
appVersion: "4.5"
