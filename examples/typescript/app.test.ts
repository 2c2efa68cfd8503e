import { snapshot } from 'cdktf-eks-kit/testing';
import { defineApp } from './app';

test('the Terraform is unchanged', () => {
  expect(snapshot(defineApp)).toMatchSnapshot();
});
